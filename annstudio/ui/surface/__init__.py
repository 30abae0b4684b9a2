"""The Surface tab: the error over two weights, with the paths of runs on it."""
