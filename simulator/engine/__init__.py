"""Networks, kernels, learning rules, growing and pruning. Arrays in, arrays out."""
