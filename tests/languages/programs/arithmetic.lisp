; game: pathfinder
; frames: - turn_left - turn_right - turn_left
(prog2 (set n (+ n 1)) (if (= (abs (- (* n n) (/ 8 2) (/ n 0))) (max 0 (min n -1))) turn_right turn_left))
