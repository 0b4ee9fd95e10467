# The ranking paper's paraphraser and settings.
_target_: qe_rank.generation.paraphrasers.T5Paraphraser
name: humarin/chatgpt_paraphraser_on_T5_base
prompt: "paraphrase: {text}"
precision: float32
search:
  beams: 8
  groups: 8
  diversity_penalty: 3.0
  repetition_penalty: 10.0
  no_repeat_ngram_size: 2
  max_length: 128
