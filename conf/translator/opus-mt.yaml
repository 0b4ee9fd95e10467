# OPUS-MT's model for the pair, and the default of `translate` for pairs that T5 lacks.
defaults:
  - seq2seq
  - _self_

name: "Helsinki-NLP/opus-mt-{source}-{target}"
