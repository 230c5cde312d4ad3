import math

from gpagents.games.shared.angles import ANGLE_ONE, cosine, sine, times


def test_no_entry_depends_on_the_last_bits_of_a_sine():
    for degrees in range(360):
        exact = math.sin(math.radians(degrees)) * ANGLE_ONE
        assert abs(exact - sine(degrees)) < 0.5 - 1e-6


def test_angles_wrap_in_both_directions():
    assert (sine(-90), sine(450), cosine(-180), cosine(60)) == (-ANGLE_ONE, ANGLE_ONE, -ANGLE_ONE, 8192)


def test_opposite_headings_mirror_exactly():
    assert all(times(777, sine(degrees)) == -times(777, sine(degrees + 180)) for degrees in range(360))
