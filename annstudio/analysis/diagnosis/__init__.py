"""The Doctor: why a run went badly, and an edit that mends it."""
