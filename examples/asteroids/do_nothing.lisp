; game: asteroids
; A baseline: sit still and never shoot.
(wait 100)
