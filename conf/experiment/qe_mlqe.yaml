# @package _global_
# Ridge experts on MLQE: text only, and one model for all pairs. The shipped estimator builds on them.
defaults:
  - override /backbone: labse
  - override /head: experts
  - override /data: mlqe/all
  - override /loss: mse

task: estimator
evaluate_on: [dev, test]
backbone:
  frozen: true
  layers: 8
  max_length: 256
estimator:
  labels: z
  train_failures: 600
  test_failures: 400
optimizer:
  lr: 2.0e-3
  weight_decay: 0.1
trainer:
  max_epochs: 4
  batch_size: 256
  decay: true
