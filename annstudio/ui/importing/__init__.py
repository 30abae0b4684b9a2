"""Bringing data in through a preview, and saving it again."""
