"""Small widgets that every plugin uses."""
