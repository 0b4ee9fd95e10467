# @package _global_
defaults:
  - both_rankers_small
  - _self_

task: input_ranker
