; game: pathfinder
; frames: move_forward move_forward - - -
(prog2 (wait_until (not wall_ahead)) move_forward)
