; game: ant
; Eats what is ahead. At a gap it looks left and right, and then steps on.
(if food_ahead
    move_forward
    (prog2
      turn_left
      (if food_ahead
          move_forward
          (prog3 turn_right turn_right (if food_ahead move_forward (prog2 turn_left move_forward))))))
