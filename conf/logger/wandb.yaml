_target_: lightning.pytorch.loggers.WandbLogger
mode: online
project: qe_rank
entity: null
tags: []

# These two are qe_rank's.
examples: 20 # rows in each table of example sentences; 0 sends no text
log_model: false # whether the saved model is sent as an artifact
