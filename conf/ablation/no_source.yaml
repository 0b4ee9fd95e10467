# @package _global_
# A control: the translation alone.
backbone:
  read_source: false
