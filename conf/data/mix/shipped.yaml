# What the shipped estimator learns from, all under licences that allow it.
# The limits keep its training to about 3.6 million tokens, which two cores get through in under two hours.
defaults:
  - /data/made_up@parts.made_up
  - /data/post_editing@parts.mlqe
  - /data/mqm/news@parts.mqm.corpus
  - /data/mqm/bio@parts.bio.corpus
  - _self_

_target_: qe_rank.data.mix.Mix
drop_benchmarks: true # no training on sources of DEMETR, TED MQM, or WMT22's dev and test sets
parts:
  made_up: { weight: 1, limit: { train: 55000, dev: 1800, test: null } }
  mlqe: { weight: 2, limit: { train: 16000, dev: 210, test: null } }
  mqm:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 5
    weight: 2
    limit: { train: 10500, dev: 150, test: 0 }
  bio:
    _target_: qe_rank.data.thinned.Thinned
    per_source: 2
    weight: 1.5
    limit: { train: 2500, dev: 50, test: 0 }
