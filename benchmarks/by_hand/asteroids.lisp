; game: asteroids
; Stays put, and turns to where the nearest rock will be when a shot gets there.
steps_per_frame 8
(progn
  (set side (+ rock1_right (* rock1_speed_right (/ (+ gap 40) 8))))
  (if (< side 0) (prog2 stop_right start_left) (prog2 stop_left start_right))
  (if (< (abs side) 30) start_fire stop_fire)
  (wait 1))
