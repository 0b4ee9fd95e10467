_target_: qe_rank.reporting.tracking.WandbTracker
mode: online
project: qe_rank
entity: null
tags: []
examples: 20 # rows in each table of example sentences; 0 sends no text
log_model: false
