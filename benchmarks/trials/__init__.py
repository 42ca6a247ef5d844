"""Faults and races, against servers that each trial starts for itself, on loopback."""
