# Google's MQM ratings of WMT20 and WMT21 news. A tenth of the documents are dev.
# There is no test set, so use evaluate_on=[dev].
_target_: qe_rank.data.mqm.MqmNews
pairs: [en-de, zh-en] # en-ru is there too, and states no licence
train: null # with dev and test, your own files in this layout, in place of the published ones
dev: null
test: null
pair: unknown # of those files
