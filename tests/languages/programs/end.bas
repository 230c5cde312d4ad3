# game: platformer2d
# After the end, controls stay held.
# frames: right right right right
start_right
end
stop_right
