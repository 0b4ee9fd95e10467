# Any other argument of Lightning's Trainer can be added, as in +trainer.val_check_interval=0.5.
_target_: lightning.Trainer
max_epochs: 10
accumulate_grad_batches: 1
gradient_clip_val: null

# These four are qe_rank's.
batch_size: 128 # pairs for an estimator, sources for a ranker
checkpoint_seconds: 300 # between the checkpoints that a stopped run resumes from
decay: false # warm the learning rate up, then lower it to zero
backbone_lr_factor: 1 # the backbone's learning rate over the head's
