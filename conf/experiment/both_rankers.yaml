# @package _global_
# The ranking paper: an input and an output ranker, which give a whole row of its Table 1.
defaults:
  - override /backbone: deberta
  - override /head: attention
  - override /data: iwslt/en-de
  - override /loss: pearson
  - override /paraphraser: humarin
  - override /translator: flan-t5-small
  - override /metric: comet
  - override /metric@second_metric: chrf

task: both_rankers
backbone:
  frozen: false
optimizer:
  lr: 2.0e-5
trainer:
  max_epochs: 1
  batch_size: 4
  accumulate_grad_batches: 4
