; game: castle
; Runs to cells without footprints, the left first. It can't aim, so it fires when an enemy is near.
steps_per_frame 16
(progn
  start_use
  start_run
  start_forward
  (if (< enemy_distance 3) start_fire stop_fire)
  (if (or exit_left (not (or wall_left visited_left)))
      (rotate_x -90)
      (if (not (or wall_ahead visited_ahead))
          (wait 1)
          (if (not (or wall_right visited_right))
              (rotate_x 90)
              (if wall_ahead (if wall_left (rotate_x 90) (rotate_x -90)) (wait 1)))))
  (wait 6)
  (wait_until (not (and blocked door_ahead))))
