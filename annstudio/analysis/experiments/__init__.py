"""Many runs of one project: sweeps over settings, and cross-validation."""
