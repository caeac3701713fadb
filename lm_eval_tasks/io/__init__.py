"""The one place that reads users' files, writes ours, and decides what may be published."""
