"""Immutable values, and the pure edits that turn one project into the next."""
