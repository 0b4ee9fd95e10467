defaults:
  - /endpoint: default
  - _self_

_target_: qe_rank.generation.endpoint.EndpointTranslator
prompt: "Translate this {source} text into {target}. Reply with the translation alone.\n\n{text}"
