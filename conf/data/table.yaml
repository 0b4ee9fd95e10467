# Your own tables, in any format that `score` reads. data=ratings.csv is short for data=table data.train=ratings.csv.
_target_: qe_rank.data.table.TableFiles
source: en
target: de
train: null # a file, or a list of them
dev: null
test: null
holdout: 0.1 # of the training sources, for each of dev and test, if neither is given
scale: null # [worst, best]
columns: { source: null, paraphrase: null, translation: null, reference: null, label: null, pair: null }
dialect: { format: null, encoding: utf-8, quoting: null, sheet: null, header: null }
