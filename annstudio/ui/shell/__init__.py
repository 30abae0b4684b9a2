"""The frame of the window: toolbar, cards, status line and notices."""
