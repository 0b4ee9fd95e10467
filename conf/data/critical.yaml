# WMT21's critical errors. There is no test set, so use evaluate_on=[dev].
_target_: qe_rank.data.critical.CriticalErrors
pairs: null # all of them
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
