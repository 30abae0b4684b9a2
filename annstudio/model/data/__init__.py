"""The user's table, and how its cells reach the network."""
