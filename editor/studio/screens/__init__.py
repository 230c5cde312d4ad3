"""A screen for each of the studio's modes."""
