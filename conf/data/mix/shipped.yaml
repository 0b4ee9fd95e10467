# What the shipped estimator learns from, all under licences that allow it.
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
  mlqe: { weight: 2, limit: { train: null, dev: 700, test: null } }
  mqm:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 12
    weight: 2
    limit: { train: null, dev: 400, test: 0 }
  bio:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 6
    weight: 1.5
    limit: { train: null, dev: 200, test: 0 }
