; game: platformer3d
; Imagines a step and a leap to each side, and takes the one to the least visited cube.
steps_per_frame 16
(define walk (wait 9) (wait_until on_ground))
(define leap start_jumping (wait 2) stop_jumping (wait_until on_ground))
(prog2
  start_up
  (choose
    walk
    (prog2 (rotate_x -90) walk)
    (prog2 (rotate_x 90) walk)
    leap
    (prog2 (rotate_x -90) leap)
    (prog2 (rotate_x 90) leap)
    (prog2 (rotate_x 180) leap)))
