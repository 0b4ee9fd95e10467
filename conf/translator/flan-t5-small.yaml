defaults:
  - seq2seq
  - _self_

name: google/flan-t5-small
prompt: "translate {source} to {target}: {text}"
