# MQM ratings of medical abstracts in 15 directions.
_target_: qe_rank.data.bio_mqm.BioMqm
pairs: null # all of them
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
