"""Remove the weights that matter least: by magnitude, Optimal Brain Damage or Optimal Brain Surgeon."""
