"""Cuts a turn into remarks."""
