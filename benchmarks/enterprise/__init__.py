"""Enterprise questions over real exports and an invented estate."""
