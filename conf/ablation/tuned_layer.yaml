# @package _global_
# Tune one more layer over the cached eight.
backbone:
  layers: 9
  tuned_layers: 1
trainer:
  max_epochs: 1
  batch_size: 64
  backbone_lr_factor: 0.02
