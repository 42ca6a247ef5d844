"""Model-labelled pairs of statements. Each line is a label, an earlier statement and a later one."""
