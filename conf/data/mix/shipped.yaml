# What the shipped estimator learns from, all under licences that allow it.
# The limits keep its training data to about 3 million tokens.
defaults:
  - /data/made_up@parts.made_up
  - /data/post_editing@parts.mlqe
  - /data/mqm/news@parts.mqm.corpus
  - /data/mqm/bio@parts.bio.corpus
  - _self_

_target_: qe_rank.data.mix.Mix
drop_benchmarks: true # no training on sources of DEMETR, TED MQM, or WMT22's dev and test sets
parts:
  made_up: { weight: 1, limit: { train: null, dev: null, test: null } }
  mlqe: { weight: 2, limit: { train: 7000, dev: 1750, test: null } }
  mqm:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 3
    weight: 2
    limit: { train: 7000, dev: 1200, test: 0 }
  bio:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 2
    weight: 1
    limit: { train: 3000, dev: 500, test: 0 }
