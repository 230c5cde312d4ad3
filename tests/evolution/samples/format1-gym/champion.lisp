; game: gym:FrozenLake-v1
; Wins 0 of 1 level
; Made by: gpagents evolve gym:FrozenLake-v1 --agent lisp --seed 0 --population 12 --keep-going --no-simplify --evaluations 36
(if obs0_15
    act3
    act2)
