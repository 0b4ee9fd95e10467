# Any program that reads lines on stdin and writes their translations on stdout.
_target_: qe_rank.generation.command.CommandTranslator
command: ???
beams: 1 # lines that it writes for each one it reads
version: "" # change this when the program changes in a way that its files do not show
timeout: 600 # seconds for one chunk
chunk_size: 256
