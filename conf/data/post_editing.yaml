# MLQE's direct assessments, with spans on the words that post-editors changed.
_target_: qe_rank.data.post_editing.PostEditing
pairs: null # all of them
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
