"""The Damage tab of the drawer."""
