"""Making programs smaller without losing what they win."""
