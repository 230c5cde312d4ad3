# game: pathfinder
# No program can hang the game.
# frames: - - -
steps_per_frame 64
loop: goto loop
