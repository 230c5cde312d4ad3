"""Drawing that several games have in common. No compiled code may come from here."""
