"""Ready-made tables: truth tables, generated point sets and real samples."""
