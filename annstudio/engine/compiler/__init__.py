"""All that extends numba, and the loader that brings compiled kernels into the app."""
