"""New, open, save and export, and keeping work safe in between."""
