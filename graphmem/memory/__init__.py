"""Entities, memories, slots and links: what each request changes, and what each page shows."""
