# No logger: the run's folder holds its curves and metrics anyway.
{}
