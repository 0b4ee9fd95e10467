# A decoder-only chat model that runs in this process, by hub name or folder.
_target_: qe_rank.generation.llm.LlmParaphraser
name: Qwen/Qwen3-1.7B
count: 8
prompt: "Write {count} different paraphrases of this {source} text, one on each line. Keep its meaning, names and numbers. Reply with the paraphrases alone.\n\n{text}"
max_new_tokens: 1024
precision: float32
