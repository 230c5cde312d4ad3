; game: pathfinder
; Switching a light takes a frame, and the light stays as it was left.
; frames: - turn_left - turn_right - turn_left
(if light7
    (prog2 (light_off light7) turn_right)
    (prog2 (light_on light7) turn_left))
