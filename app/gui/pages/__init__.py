"""The pages of an open workspace."""
