# Google's MQM ratings of TED talks, for test only.
_target_: qe_rank.data.mqm.MqmTed
pairs: [en-de, zh-en] # en-ru is there too
