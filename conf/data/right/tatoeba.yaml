# Tatoeba's short sentences, as right translations in both directions.
_target_: qe_rank.data.right_translations.Tatoeba
pairs: null # all of them
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
