"""The window, the stage and the canvas of games that draw on a surface, with pygame."""
