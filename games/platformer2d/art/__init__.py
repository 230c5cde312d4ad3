"""The 2D platformer's pictures. A tile is drawn on a transparent square 64 pixels wide."""
