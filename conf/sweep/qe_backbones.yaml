# @package _global_
# The estimator paper's comparison of backbones, on en-zh.
defaults:
  - override /experiment: qe_paper

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      backbone: bert,phobert,canine,xlnet
      seed: 0,1,2
