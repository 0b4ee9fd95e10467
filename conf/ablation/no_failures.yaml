# @package _global_
# Train on real translations alone.
estimator:
  train_failures: 0
