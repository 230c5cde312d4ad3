# game: platformer2d
# Between decisions, controls stay held and waits don't count down.
# frames: right right right right right right - - right
decide_every 2
start_right
wait 2
stop_right
