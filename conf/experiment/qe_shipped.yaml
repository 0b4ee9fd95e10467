# @package _global_
# The estimator in the package: a word-level head over the frozen experts of qe_mlqe, for all pairs.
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
  experts_from: shipped # it holds them unchanged; or name a run of qe_mlqe
optimizer:
  lr: 2.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0.1
trainer:
  max_epochs: 4
  batch_size: 160
  gradient_clip_val: 1
  decay: true
