; game: asteroids
; A baseline: turn on the spot with the trigger held.
(prog2 start_right start_fire)
