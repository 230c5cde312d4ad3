; game: castle
; Closes in on any enemy and shoots it. Otherwise it runs to the least visited cell, using all that it meets.
steps_per_frame 16
(progn
  start_use
  start_run
  (if enemy_visible
      (prog2
        (if (and has_ammo (< enemy_distance 5)) stop_forward start_forward)
        (if enemy_ahead
            (prog2 start_fire (wait 1))
            (prog2 stop_fire (if enemy_left (rotate_x -12) (rotate_x 11)))))
      (prog2
        stop_fire
        (if freshest_ahead
            (prog2 start_forward (wait 1))
            (prog2 stop_forward (if freshest_left (rotate_x -20) (rotate_x 20)))))))
