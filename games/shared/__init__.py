"""Rules and drawing that several games have in common."""
