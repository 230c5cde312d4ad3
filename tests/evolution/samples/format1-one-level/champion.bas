# game: platformer2d
# Wins 0 of 1 level
# Made by: gpagents evolve platformer2d/gauntlet --agent basic --seed 0 --population 4 --no-simplify --evaluations 520
0 stop_down
1 start_right
2 wait 30
