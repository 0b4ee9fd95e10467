# @package _global_
# Rankers that a CPU can train on thousands of sources: a small head over a frozen backbone.
defaults:
  - both_rankers_small
  - override /backbone: labse
  - override /head: alignment

data:
  limit: { train: 2000, dev: 400, test: 500 }
backbone:
  frozen: true
  layers: 6
optimizer:
  lr: 5.0e-4
  weight_decay: 0.1
trainer:
  max_epochs: 3
  batch_size: 16
  accumulate_grad_batches: 1
  decay: true
