"""The Doctor in the window."""
