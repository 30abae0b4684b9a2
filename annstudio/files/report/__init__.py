"""A report's text and tables, and their HTML. The pictures come from the window's code."""
