# @package _global_
# The estimator in the package: a word-level head over LaBSE's first 8 layers, the top 4 with adapters.
defaults:
  - override /backbone: labse
  - override /head: words
  - override /data: mix/shipped
  - override /loss: words

task: estimator
evaluate_on: [dev]
backbone:
  frozen: true
  cache: false # one epoch reads each row once
  layers: 8
  tuned_layers: 4
  adapter_rank: 32
  max_length: 256
  precision: int8
head:
  layers: 1
  dropout: 0
  threshold: 0.7
  pass_rate: 0.88 # dev's made-up rows are hard; this passes 90% of Tatoeba's right translations
loss:
  word_weight: 0.3
  rival_weight: 2
estimator:
  labels: z
  train_failures: 300
  rivals: 5
optimizer:
  lr: 2.0e-3
  betas: [0.9, 0.98]
  weight_decay: 0.01
trainer:
  max_epochs: 1
  batch_size: 56
  backbone_lr_factor: 0.5
  gradient_clip_val: 1
  decay: true
