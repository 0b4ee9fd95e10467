# @package _global_
# For `evaluate`: the selectors that need no ranker.
defaults:
  - override /experiment: selection

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      selector: mbr,estimator,paraphrase_consensus,sample_consensus,weighted
