# @package _global_
# One network for all pairs, with no regressions.
defaults:
  - override /head: alignment

optimizer:
  lr: 1.0e-3
