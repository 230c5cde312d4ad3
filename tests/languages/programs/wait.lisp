; game: pathfinder
; A wait ends this frame and idles the others.
; frames: turn_left - - - turn_right - turn_left
; steps: turn_left wait - - turn_right wait
(progn turn_left (wait 3) turn_right (wait 1))
