defaults:
  - seq2seq
  - _self_

name: facebook/nllb-200-distilled-600M
