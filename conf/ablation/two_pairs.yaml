# @package _global_
# Train on en-de and en-zh alone, so that the other pairs are unseen.
data:
  train: [en-de/train, en-zh/train]
