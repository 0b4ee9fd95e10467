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
trainer:
  max_epochs: 10
  batch_size: 128
