defaults:
  - /endpoint: default
  - _self_

_target_: qe_rank.generation.endpoint.EndpointParaphraser
count: 8
prompt: "Write {count} different paraphrases of this {source} text, one on each line. Keep its meaning, names and numbers. Reply with the paraphrases alone.\n\n{text}"
