"""Files in: CSV exports become entities, events and links, as the profiles in importers/ describe."""
