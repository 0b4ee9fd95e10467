# @package _global_
defaults:
  - qe_paper
  - override /data: sample/graded

evaluate_on: [test]
optimizer:
  lr: 1.0e-3
trainer:
  batch_size: 16
