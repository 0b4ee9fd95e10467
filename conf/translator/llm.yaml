# A decoder-only chat model that runs in this process, by hub name or folder.
_target_: qe_rank.generation.llm.LlmTranslator
name: Qwen/Qwen3-1.7B
prompt: "Translate this {source} text into {target}. Reply with the translation alone.\n\n{text}"
max_new_tokens: 512
precision: float32 # bfloat16 takes half the memory, and changes the text
