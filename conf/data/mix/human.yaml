# The human-labelled sets whose licences allow a model to be shipped.
# data.parts.NAME.weight=0 takes a part out of training, and data.parts.NAME=null out of every split.
defaults:
  - /data/post_editing@parts.mlqe
  - /data/mqm/news@parts.mqm
  - /data/mqm/bio@parts.bio
  - /data/critical@parts.critical
  - /data/right/tatoeba@parts.tatoeba
  - /data/right/tico19@parts.tico19
  - /data/right/django@parts.django
  - _self_

_target_: qe_rank.data.mix.Mix
drop_benchmarks: true # no training on sources of DEMETR, TED MQM, or WMT22's dev and test sets
parts:
  mlqe: { weight: 1, limit: { train: null, dev: 1400, test: null } }
  mqm: { weight: 1, limit: { train: null, dev: 1500, test: null } }
  bio: { weight: 1, limit: { train: 20000, dev: 1000, test: 2000 } }
  critical: { weight: 1, limit: { train: 4000, dev: 400, test: null } }
  tatoeba: { weight: 1, limit: { train: 10000, dev: 500, test: 1000 } }
  tico19: { weight: 1, limit: { train: 3000, dev: 200, test: 500 } }
  django: { weight: 1, limit: { train: 5000, dev: 500, test: 1000 } }
