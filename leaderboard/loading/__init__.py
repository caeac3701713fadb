"""From folders to runs and their figures."""
