"""The Prune tab of the drawer."""
