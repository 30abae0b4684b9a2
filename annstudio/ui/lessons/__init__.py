"""Lessons, and setting, doing and marking exercises."""
