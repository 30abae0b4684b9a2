"""The compiled learning loop. Only the compiling child process imports this package."""
