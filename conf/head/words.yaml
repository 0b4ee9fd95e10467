# Tags the words of both texts, and scores the sentence from its tags. It trains with loss=words.
_target_: qe_rank.models.word_head.WordHead
projection: 192 # each token is compared with its counterpart at this size
size: 128
layers: 2
dropout: 0.1
threshold: 0.6 # a word is reported if it is wrong with this probability or more
pass_rate: null # bend the scale until this share of dev's right translations reach 70
experts_share: 0 # outside training, move the score this far towards that of estimator.experts_from
