defaults:
  - humarin
  - _self_

name: google/flan-t5-large
prompt: "Paraphrase: {text}"
