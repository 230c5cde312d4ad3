; game: pathfinder
; frames: - - -
(prog2 (while wall_ahead turn_left) (wait_until (not wall_ahead)))
