defaults:
  - flan-t5-small
  - _self_

name: google/flan-t5-large
