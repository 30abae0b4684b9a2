"""The Experiments page: many runs, compared."""
