"""The test families, a folder each. ``catalog`` lists them."""
