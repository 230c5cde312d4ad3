"""Levels: the model, its text format, readers for other formats, and the built-in files."""
