"""The studio window. Everything in it draws on one pygame surface, which a host shows."""
