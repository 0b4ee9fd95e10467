# @package _global_
# What each part of qe_mlqe is worth. These share one encoding of MLQE.
defaults:
  - override /experiment: qe_mlqe

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      ablation: none,no_failures,raw_labels,no_alignment,no_experts,two_pairs,log_probabilities
