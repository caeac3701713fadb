"""Writing runs and analyses as files for others."""
