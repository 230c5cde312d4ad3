; game: pathfinder
; frames: - - turn_left - - turn_left
(prog2 (repeat 2 (wait_until (not light0))) turn_left)
