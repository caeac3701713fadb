"""The hooked runtime, and the analyses that stand on it."""
