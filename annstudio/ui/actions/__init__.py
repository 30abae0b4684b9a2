"""Commands as records, and the menus that are generated from them."""
