"""Boolean functions: formulas, networks that compute them, and proofs of what one unit cannot do."""
