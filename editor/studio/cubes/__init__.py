"""The window, the stage and the canvas of the 3D game, with pyglet."""
