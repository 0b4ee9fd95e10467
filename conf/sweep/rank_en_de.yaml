# @package _global_
# The ranking paper's Table 1.
defaults:
  - override /experiment: both_rankers

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      translator: flan-t5-small,flan-t5-base,flan-t5-large,flan-t5-xl,flan-t5-xxl
      seed: 0,1,2
