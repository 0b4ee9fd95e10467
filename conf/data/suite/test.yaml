# @package _global_
# What an estimator is reported on, beside two of WMT22's systems. Never choose a model by it.
defaults:
  - /data/post_editing@_global_.data.parts.mlqe
  - /data/wmt22/mqm@_global_.data.parts.wmt22_mqm
  - /data/wmt22/da@_global_.data.parts.wmt22_da
  - /data/wmt22/critical@_global_.data.parts.wmt22_critical
  - /data/demetr@_global_.data.parts.demetr
  - /data/mqm/ted@_global_.data.parts.ted
  - /data/mqm/bio@_global_.data.parts.bio
  - /data/right/tatoeba@_global_.data.parts.tatoeba
  - /data/right/tico19@_global_.data.parts.tico19
  - /data/right/django@_global_.data.parts.django
  - _self_

evaluate_on: [test]
peers:
  CometKiwi: wmt22:IST-Unbabel
  baseline: wmt22:OrganizersBaselines
data:
  _target_: qe_rank.data.mix.Mix
  limit: { dev: 0 }
  parts:
    mlqe: { weight: 0 }
    wmt22_da: { pairs: [en-cs] }
    bio: { weight: 0, limit: { test: 1500 } }
    tatoeba: { weight: 0, limit: { test: 1500 } }
    tico19: { weight: 0, limit: { test: 320 } }
    django: { weight: 0, limit: { test: 1000 } }
