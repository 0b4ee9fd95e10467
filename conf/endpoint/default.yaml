# A chat endpoint that speaks OpenAI's protocol. It receives your texts.
url: ??? # such as http://localhost:8000/v1
model: ???
options: { temperature: 0, max_tokens: 1024 }
sample_temperature: 0.7 # replaces the temperature when a selector asks for samples
key_variable: QE_RANK_API_KEY
timeout: 60
retries: 5
concurrency: 8
accept_cut: false # whether a reply that hit max_tokens counts as an answer
