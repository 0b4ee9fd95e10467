# DEMETR's edited translations into English, for evaluation only.
_target_: qe_rank.data.demetr.Demetr
pairs: null # all of them
kinds: [negation, antonym, numbers_replaced, ne_replaced, noun_removed, addition] # null for all 35
dev: null # with test, your own files in this layout, in place of the published ones
test: null
