"""What is said about runs, scores, networks and encodings. The window, the report and the commands share it."""
