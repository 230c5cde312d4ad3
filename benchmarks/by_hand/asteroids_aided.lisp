; game: asteroids
; Follows the gunsight, and flies off only if it imagines being hit.
steps_per_frame 16
(define shoot
  (repeat 25
    (if aim_left (prog2 stop_right start_left) (prog2 stop_left start_right))
    (if on_target start_fire stop_fire)
    (wait 1)))
(choose
  shoot
  (progn stop_left stop_right start_thrust (wait 16) stop_thrust shoot)
  (progn start_left stop_right (wait 12) start_thrust (wait 10) stop_thrust shoot)
  (progn start_right stop_left (wait 12) start_thrust (wait 10) stop_thrust shoot))
