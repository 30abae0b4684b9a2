"""The Help menu: the manual, the shortcut list and About."""
