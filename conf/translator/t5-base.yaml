# English into German, French or Romanian, and the default of `translate` for those.
defaults:
  - seq2seq
  - _self_

name: google-t5/t5-base
precision: int8
