"""Small widgets that every feature uses."""
