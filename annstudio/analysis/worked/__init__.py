"""The arithmetic of one update, written out as a student would."""
