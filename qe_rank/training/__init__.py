"""Lightning modules, batches and the resumable training loop."""
