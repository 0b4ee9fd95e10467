# @package _global_
# Mean states and lengths alone.
head:
  alignment: false
