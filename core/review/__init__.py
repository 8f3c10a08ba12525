"""A reviewer's work: choosing pairs, deciding them, and what follows."""
