; game: swimmy
; Makes for the middle of the next gap.
(if (< gap_dy 0) swim dive)
