# @package _global_
# The ablations that run the backbone anew, on a fourteenth of the training rows and half of dev.
defaults:
  - override /experiment: qe_mlqe

evaluate_on: [dev]
data:
  limit: { train: 3500, dev: 3500 }
estimator:
  train_failures: 0
  test_failures: 0

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      ablation: none,layer_6,layer_10,layer_12,no_source,mbert,tuned_layer
