"""Conversations in: turns are stored as evidence, and what matters in them becomes memories."""
