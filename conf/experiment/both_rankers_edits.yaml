# @package _global_
# The ranking paper's recipe with a tuned RoBERTa, paraphrases by rule, and chrF. It needs a GPU.
defaults:
  - both_rankers
  - override /backbone: roberta
  - override /paraphraser: edits
  - override /metric: chrf
  - override /metric@second_metric: bleu

data:
  limit: { train: 20000, dev: null, test: 2000 }
trainer:
  batch_size: 16
  accumulate_grad_batches: 1
  decay: true
