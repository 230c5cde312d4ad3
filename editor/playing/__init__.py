"""A person's keys as a game's controls, and their run as a program. Nothing here draws."""
