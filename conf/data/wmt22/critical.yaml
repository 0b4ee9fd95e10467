# WMT22's critical errors, for evaluation only.
_target_: qe_rank.data.wmt22.Wmt22Critical
pairs: null # all of them
dev: null # with test, your own folders in this layout, in place of the published ones
test: null
pair: unknown # of those folders
