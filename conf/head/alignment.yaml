_target_: qe_rank.models.alignment.AlignmentHead
size: 256 # of its one hidden layer
vector_scale: 0.3 # keeps thousands of pooled states from drowning a few statistics
dropout: 0.5
alignment: true # false leaves only mean states and lengths
log_probabilities: false # the translator's own, which the data must then have
scripts: false # whether it is told if a translation has letters of another script than Latin
