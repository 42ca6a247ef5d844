"""Model-labelled workplace conversations, each set with the master data of an invented company."""
