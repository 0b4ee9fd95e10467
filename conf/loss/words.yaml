# Squared error of the score, plus cross-entropy of the words' tags. It needs head=words.
_target_: qe_rank.models.losses.WordLoss
word_weight: 0.6
error_weight: 2 # a wrong token counts this many times as much as a right one
rival_weight: 0 # of the error in a translation's lead over the others of its source; see estimator.rivals
