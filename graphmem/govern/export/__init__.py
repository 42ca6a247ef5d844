"""A tenant as files that its owner can read and keep, and back."""
