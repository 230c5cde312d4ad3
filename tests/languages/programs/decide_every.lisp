; game: pathfinder
; An action isn't repeated between decisions.
; frames: turn_left - - turn_right - - turn_left
decide_every 3
(prog2 turn_left turn_right)
