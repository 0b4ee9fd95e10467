# @package _global_
# The most accurate recipe on MLQE. It reads the translator's token log-probabilities.
defaults:
  - qe_shipped
  - _self_

head:
  log_probabilities: true
estimator:
  train_failures: 0
  test_failures: 0
