"""Batches and log become the table of pairs as they stand."""
