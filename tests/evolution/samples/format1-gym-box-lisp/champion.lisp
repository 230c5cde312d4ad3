; game: gym:Pendulum-v1
; Wins 0 of 1 level
; Made by: gpagents evolve gym:Pendulum-v1 --set time_limit=20 --agent lisp --seed 0 --population 12 --episodes 1 --keep-going --no-simplify --evaluations 24
(if (< spin 0.8)
    (if (> cos 0.75)
        act3
        (if (> spin -6.4) act0 act2))
    act1)
