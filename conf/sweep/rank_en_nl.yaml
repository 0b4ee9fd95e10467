# @package _global_
# The ranking paper's Table 2, which has greedy decoding only.
defaults:
  - override /experiment: input_ranker
  - override /data: iwslt/en-nl

translator:
  search:
    beams: 1

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      translator: flan-t5-small,flan-t5-base,flan-t5-large,flan-t5-xl,flan-t5-xxl,nllb
      seed: 0,1,2
