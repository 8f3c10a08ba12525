"""Searching a patient extract for duplicates, independently of the EMPI."""
