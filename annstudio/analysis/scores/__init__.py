"""How well a network does, whole or damaged."""
