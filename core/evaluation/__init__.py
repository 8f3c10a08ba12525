"""Judging a matcher or a blocking pass against the truth."""
