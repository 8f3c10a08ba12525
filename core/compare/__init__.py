"""How two records differ, and the warnings that follow."""
