defaults:
  - humarin
  - _self_

name: google/flan-t5-small
prompt: "Paraphrase: {text}"
