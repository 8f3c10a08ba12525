"""The manual, which ships with the program as its help."""
