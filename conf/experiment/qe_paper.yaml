# @package _global_
# Murugappan et al.: a BiLSTM and four linear layers over frozen mBERT.
defaults:
  - override /backbone: bert
  - override /head: bilstm
  - override /data: mlqe/en-zh
  - override /loss: mse

task: estimator
evaluate_on: [dev, test]
backbone:
  frozen: true
optimizer:
  lr: 7.0e-5 # the paper gives none; chosen on en-zh dev
trainer:
  max_epochs: 10
  batch_size: 128
