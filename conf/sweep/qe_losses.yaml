# @package _global_
# The estimator paper's loss against the ranking paper's, on en-zh.
defaults:
  - override /experiment: qe_paper

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      loss: mse,pearson
      seed: 0,1,2
