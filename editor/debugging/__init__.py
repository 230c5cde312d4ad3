"""Stepping an agent through a level, forwards and backwards. Nothing here draws."""
