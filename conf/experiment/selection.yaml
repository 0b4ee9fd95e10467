# @package _global_
# For `evaluate`: a selector's gain over beam search, in corpus scores, with the models that suit a CPU.
defaults:
  - override /data: iwslt/en-de
  - override /paraphraser: flan-t5-base
  - override /selector: sample_consensus

data:
  limit: { dev: 400, test: 500 }
