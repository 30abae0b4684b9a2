"""Computing and training. Only the kernels load numba."""
