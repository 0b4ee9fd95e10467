# @package _global_
defaults:
  - both_rankers
  - _self_

task: input_ranker
