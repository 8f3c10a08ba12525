"""Bringing a file's pairs or verdicts into a workspace."""
