# @package _global_
defaults:
  - qe_paper
  - override /data: sample/graded

evaluate_on: [test]
trainer:
  batch_size: 16
