# English into German, French or Romanian.
defaults:
  - seq2seq
  - _self_

name: google-t5/t5-small
precision: int8
