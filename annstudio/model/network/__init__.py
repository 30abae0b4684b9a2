"""A network's units and links, and how a layered one is built, placed and started."""
