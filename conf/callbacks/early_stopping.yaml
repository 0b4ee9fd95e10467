# Stop once the dev correlation has not risen for `patience` validations.
early_stopping:
  _target_: lightning.pytorch.callbacks.EarlyStopping
  monitor: dev_pearson
  mode: max
  patience: 3
  min_delta: 0.0
