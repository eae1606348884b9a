"""The benchmark of the kernels and the searches."""
