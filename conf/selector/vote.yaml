# A weighted vote. As it stands it keeps the first beam, unless that is blank or untranslated.
_target_: qe_rank.ranking.presets.vote
weights: { beams: 0, samples: 0, paraphrases: 0, estimator: 0, output_ranker: 0, length: 0, first: 0 }
extras: [] # candidates beside the beams: greedy, clauses, samples, paraphrases
samples: 8
beta: 1 # chrF's; above 1 favours long candidates
shortlist: null # how many of the other voters' favourites a model reads
drift:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  similarity: 0.85
fit: false # whether `evaluate` first sets the weights on dev
