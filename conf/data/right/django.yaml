# Django's interface strings, as right translations. Needs pip install 'qe_rank[django]'.
_target_: qe_rank.data.right_translations.Django
pairs: null # all of them
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
