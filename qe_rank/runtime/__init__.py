"""What models run on: the hub, devices, batches, progress bars and fast kernels."""
