defaults:
  - humarin
  - _self_

name: google/flan-t5-base
prompt: "Paraphrase: {text}"
