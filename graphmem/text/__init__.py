"""Text in English and Chinese: terms, names, vectors, dates and token counts."""
