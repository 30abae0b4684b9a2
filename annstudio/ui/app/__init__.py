"""Start-up, the main window, and what happens on a fault."""
