"""Undoing what was written."""
