# Any encoder-decoder model, by hub name or folder.
_target_: qe_rank.generation.translators.Seq2SeqTranslator
name: ???
prompt: "{text}" # may also name the languages, as {source} and {target}
source: null # the model's own code, such as npi_Deva, where the usual one does not lead to it
target: null
precision: float32 # int8 is faster on a CPU, and bfloat16 on a GPU; both change the text
search:
  beams: 8 # for the beam columns of a table; 1 leaves them out
  max_length: 512
  length_factor: 3
