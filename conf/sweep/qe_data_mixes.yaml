# @package _global_
# The estimator paper's first table: four training mixes, each tested on en-de and en-zh.
defaults:
  - override /experiment: qe_paper

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      data: mlqe/mix_varied_en-de,mlqe/mix_en-de,mlqe/mix_varied_en-zh,mlqe/mix_en-zh
      seed: 0,1,2
