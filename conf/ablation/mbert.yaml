# @package _global_
# mBERT, cut at the same layer.
defaults:
  - override /backbone: bert
