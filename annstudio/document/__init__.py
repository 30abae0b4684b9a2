"""The open project: its history, its worker thread and its timeline."""
