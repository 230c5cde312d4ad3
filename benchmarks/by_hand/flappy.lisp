; game: flappy
; Skims the lower pipes.
(if (< lower_pipe_dy 13) flap (wait 1))
