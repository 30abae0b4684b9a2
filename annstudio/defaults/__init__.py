"""The one path from a table and options to a project, for the window and the commands alike."""
