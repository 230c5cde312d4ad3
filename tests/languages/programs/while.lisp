; game: pathfinder
; frames: move_forward move_forward turn_left turn_left
(prog2 (while (not wall_ahead) move_forward) turn_left)
