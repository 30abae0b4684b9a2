"""What every feature builds on: the studio, background jobs, plugins and the theme."""
