# @package _global_
# The most accurate recipe on MLQE. It adds mBERT, and the translator's token log-probabilities.
defaults:
  - qe_mlqe
  - override /backbone@second_backbone: bert
  - _self_

head:
  log_probabilities: true
  scripts: true
  ridge: 6.0e+4
estimator:
  train_failures: 0
  test_failures: 0
