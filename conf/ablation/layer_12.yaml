# @package _global_
# Read layer 12.
backbone:
  layers: 12
