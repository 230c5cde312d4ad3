# game: pathfinder
# Each light is a bit of its own.
# frames: - - - turn_right - - -
light_on light1
check light0
turn_left
check light1
turn_right
light_off light1
end
