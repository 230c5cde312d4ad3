"""Rules that several games have in common."""
