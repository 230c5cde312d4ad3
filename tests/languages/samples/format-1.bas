# game: platformer3d
# format: 1
# Frozen: every later gpagents must read this file as the tests say.
steps_per_frame 2
10 start_up
look: check not on_ground or light1
30 goto look  # until it lands
40 rotate_x -15
50 wait 20
60 light_on light1
70 stop_up
80 end
