# @package _global_
# With the backbone frozen, so that two cores finish in minutes.
defaults:
  - both_rankers_small
  - override /data: sample/parallel

data:
  limit: { train: 64, dev: 16, test: 24 }
backbone:
  frozen: true
optimizer:
  lr: 3.0e-4
trainer:
  max_epochs: 4
  accumulate_grad_batches: 1
