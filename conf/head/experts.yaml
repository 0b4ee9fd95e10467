defaults:
  - alignment
  - _self_

_target_: qe_rank.models.experts.ExpertHead
experts: 7 # the most language pairs that get their own
ridge: 2.0e+4
size: 32
vector_scale: 0.02
dropout: 0
