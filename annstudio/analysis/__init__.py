"""Questions asked of a project: logic, diagnosis, surfaces, experiments, pruning and exercise checks."""
