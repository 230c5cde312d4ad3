; game: platformer2d
; Holding or releasing a control ends the frame.
; frames: right right+jumping jumping - right
(progn start_right start_jumping stop_right stop_jumping)
