"""Users' files become clean tables."""
