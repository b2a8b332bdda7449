"""What all methods share: arrays, labels, kernels, threads, the workspace and the estimator base."""
