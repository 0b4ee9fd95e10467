# @package _global_
# What to choose an estimator on: a little of every kind of dev set, about 600,000 LaBSE tokens in all.
defaults:
  - /data/post_editing@_global_.data.parts.mlqe
  - /data/mqm/news@_global_.data.parts.mqm
  - /data/wmt22/mqm@_global_.data.parts.wmt22_mqm
  - /data/wmt22/da@_global_.data.parts.wmt22_da
  - /data/wmt22/critical@_global_.data.parts.wmt22_critical
  - /data/demetr@_global_.data.parts.demetr
  - /data/right/tatoeba@_global_.data.parts.tatoeba
  - /data/right/django@_global_.data.parts.django
  - _self_

evaluate_on: [dev]
data:
  _target_: qe_rank.data.mix.Mix
  limit: { test: 0 }
  parts:
    mlqe: { weight: 0, limit: { dev: 2100 } }
    mqm: { weight: 0, limit: { dev: 2200 } }
    wmt22_mqm: { limit: { dev: 1200 } }
    wmt22_da: { pairs: [en-cs], limit: { dev: 500 } }
    wmt22_critical: { limit: { dev: 1200 } }
    demetr: { limit: { dev: 1200 } }
    tatoeba: { weight: 0, limit: { dev: 500 } }
    django: { weight: 0, limit: { dev: 500 } }
