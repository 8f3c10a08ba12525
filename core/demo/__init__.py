"""A synthetic hospital system."""
