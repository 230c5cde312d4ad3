"""Routes that read: they wait for landmarks, and their comments say where they are."""
