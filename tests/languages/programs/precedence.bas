# game: pathfinder
# `not` binds tightest, then `and`, then `or`.
# frames: turn_left turn_right -
steps_per_frame 4
check stamina = 100 or food_ahead and food_left
turn_left
check not food_ahead and food_left
move_forward
check not (food_ahead and food_left)
turn_right
end
