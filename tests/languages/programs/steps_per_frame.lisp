; game: platformer2d
; Controls and lights count as steps, and conditions don't.
; frames: right right+jumping - right
steps_per_frame 2
(progn (light_on light0) start_right (if light0 start_jumping start_left) (light_off light0) stop_right stop_jumping)
