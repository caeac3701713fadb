"""The run format: what is stored, how it is read, and scoring with no model."""
