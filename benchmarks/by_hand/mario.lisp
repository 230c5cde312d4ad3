; game: platformer2d
; Written by hand, and tuned on mario/train. Wins 268 of its 400 levels, and 131 of the 200 in mario/test.
steps_per_frame 2
decide_every 2
(prog2
  ; Run, except to come down on a floor or to keep away from an enemy.
  (if (or (and (not on_ground)
               (not spiky_below)
               (or (and (< vertical_speed -8) (not over_gap))
                   (and floor_ends (or falling (not stalled)))))
          (and (not on_ground) brink_ahead (> speed 9))
          (and falling spiky_low)
          (and (not over_gap) (or enemy_high (and enemy_low (not on_ground)))))
      stop_right
      start_right)
  ; Walk on the flat, and otherwise jump to full height, which takes the high road.
  (if (or falling (and on_flat (not enemy_near) (or (not stalled) (> speed 2))))
      stop_jumping
      start_jumping))
