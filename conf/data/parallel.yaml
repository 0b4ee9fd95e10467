# Your own parallel text. data.train=corpus/train reads corpus/train.en and corpus/train.de.
_target_: qe_rank.data.parallel.ParallelFiles
source: en
target: de
train: null
dev: null
test: null
