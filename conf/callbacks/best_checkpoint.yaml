# Save and evaluate the weights with the best dev correlation, instead of the final ones.
best_checkpoint:
  _target_: lightning.pytorch.callbacks.ModelCheckpoint
  monitor: dev_pearson
  mode: max
  filename: best
  enable_version_counter: false
  save_weights_only: true
