# Your own parallel text. data.train=corpus/train reads corpus/train.en and corpus/train.de,
# and any labels from corpus/train.label.
_target_: qe_rank.data.parallel.ParallelFiles
source: en
target: de
train: null
dev: null
test: null
holdout: 0 # of the training sources, for each of dev and test, if neither is given
scale: null # [worst, best]
encoding: utf-8
