"""What every plugin builds on: the studio, background jobs, plugins and the theme."""
