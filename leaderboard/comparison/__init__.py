"""Runs against their references: differences, verdicts and reports."""
