# game: pathfinder
# Wins 0 of 1 level
# Made by: gpagents evolve pathfinder/larder --agent basic --seed 0 --population 12 --keep-going --no-simplify --evaluations 600
0 move_forward
