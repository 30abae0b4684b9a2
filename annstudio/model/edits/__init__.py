"""Pure functions from a project to a project."""
