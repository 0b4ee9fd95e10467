# Rankers leave the original only for a lead above a margin, and never for a paraphrase that drifts.
_target_: qe_rank.ranking.presets.rankers
margin: null # the one that each ranker found on its dev set
drift:
  name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
  similarity: 0.85
