"""Levels and sources as they are edited, undone and saved. Nothing here draws."""
