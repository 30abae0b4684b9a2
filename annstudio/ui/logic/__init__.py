"""The logic bench: the formula field, the verdict on separability, and the Logic page."""
