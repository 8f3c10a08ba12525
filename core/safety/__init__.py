"""Keeping a workspace whole, and accounting for who did what."""
