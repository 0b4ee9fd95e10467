# @package _global_
# Read layer 10.
backbone:
  layers: 10
