_target_: qe_rank.generation.translators.NllbTranslator
name: facebook/nllb-200-distilled-600M
source: null # NLLB's own code, such as npi_Deva, where the data's does not spell out to one
target: null
precision: float32
search:
  beams: 8
  max_length: 512
  length_factor: 3
