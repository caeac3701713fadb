"""Reading runs, comparing them, charts and the static site."""
