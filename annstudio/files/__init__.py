"""Reading and writing: projects, weights, tables and exports."""
