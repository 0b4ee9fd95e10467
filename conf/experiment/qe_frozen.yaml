# @package _global_
# A quicker relative of qe_shipped: the backbone is wholly frozen, so later epochs read its states from the cache.
# Add estimator.experts_from=RUN, a run of qe_mlqe, to build on that model's regressions.
defaults:
  - override /backbone: labse
  - override /head: words
  - override /data: mix/shipped
  - override /loss: words

task: estimator
evaluate_on: [dev, test]
backbone:
  frozen: true
  layers: 8
  max_length: 256
head:
  pass_rate: 0.9
  experts_share: 0.6
estimator:
  labels: z
  train_failures: 300
optimizer:
  lr: 2.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0.1
trainer:
  max_epochs: 4
  batch_size: 160
  gradient_clip_val: 1
  decay: true
