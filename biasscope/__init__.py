"""Audit a checkpoint for implicit bias and suppression leakage."""
