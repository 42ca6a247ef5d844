"""Who is who: which records are the same person, organisation or machine."""
