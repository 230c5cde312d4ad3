; game: pathfinder
; Left means that the relation holds; stamina is 100.
; frames: turn_right turn_left turn_left turn_right turn_left turn_right turn_left turn_left turn_right
(progn
  (if (< stamina 100) turn_left turn_right)
  (if (<= stamina 100) turn_left turn_right)
  (if (> stamina 99.5) turn_left turn_right)
  (if (>= stamina 100.001) turn_left turn_right)
  (if (= stamina 100) turn_left turn_right)
  (if (<> stamina 100) turn_left turn_right)
  (if (< -1 stamina) turn_left turn_right)
  (if (> stamina cost_ahead) turn_left turn_right)
  (if (== cost_left stamina) turn_left turn_right))
