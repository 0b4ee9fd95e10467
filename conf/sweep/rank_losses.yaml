# @package _global_
# The ranking paper's loss against Lee et al.'s, which it found unstable, and against plain regression.
defaults:
  - override /experiment: both_rankers

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      loss: pearson,listwise,mse
      seed: 0,1,2
