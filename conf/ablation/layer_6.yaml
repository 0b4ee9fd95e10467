# @package _global_
# Read layer 6.
backbone:
  layers: 6
