; game: platformer3d
; Keeps a wall or a drop on its left, half a cube at a time, and leaves it for a goal in sight.
steps_per_frame 8
(progn
  ; light0 says that the left was closed a step ago.
  (if (or floor_left step_left landing_left)
      (if (and light0 (not goal_ahead)) (prog2 (rotate_x -90) (light_off light0)) (light_off light0))
      (light_on light0))
  (if goal_left (rotate_x -90) stop_up)
  (while (or wall_ahead (and gap_ahead (not landing_ahead)) enemy_ahead) (rotate_x 90) (light_on light0))
  start_up
  (if (or step_ahead gap_ahead)
      (progn (wait 3) start_jumping (wait 1) (wait_until (not gap_ahead)) stop_jumping (wait 12))
      (wait 5))
  stop_up
  (wait_until on_ground))
