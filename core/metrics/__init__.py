"""Pure functions from counts and arrays to figures."""
