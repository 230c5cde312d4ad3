; game: platformer2d
; Imagines eight moves, the longest stride first. The last two back away for a run-up.
steps_per_frame 16
(define land (wait_until on_ground))
(define leap start_jumping (wait 30) stop_jumping land)
(prog2
  start_right
  (choose
    leap
    (prog2 (wait 7) land)
    (progn start_jumping (wait 13) stop_jumping land)
    (progn start_jumping (wait 5) stop_jumping land)
    (progn start_jumping (wait 16) stop_right stop_jumping land)
    (progn stop_right (wait 8) land)
    (progn stop_right start_left (wait 12) stop_left land)
    (progn stop_right start_left leap stop_left)))
