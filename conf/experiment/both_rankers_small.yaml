# @package _global_
# The ranking paper's recipe at a size for a CPU: mBERT ranks, Flan-T5-base paraphrases and chrF judges.
defaults:
  - both_rankers
  - override /backbone: bert
  - override /paraphraser: flan-t5-base
  - override /metric: chrf
  - override /metric@second_metric: bleu

data:
  limit: { train: 300, dev: 50, test: 100 }
