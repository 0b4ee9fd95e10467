# JSON Lines of {"source": "...", "paraphrases": ["...", ...]}.
_target_: qe_rank.generation.paraphrasers.FileParaphraser
path: ???
