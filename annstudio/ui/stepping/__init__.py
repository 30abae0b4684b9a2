"""Seeing inside learning: stepping, and the Maths, Unit, Weights and Trace tabs."""
