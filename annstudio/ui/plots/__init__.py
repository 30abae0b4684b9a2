"""The plots on the right of the window: boundary, hidden space, scores and error."""
