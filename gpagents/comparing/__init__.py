"""Fair comparisons of kinds of agent: equal frames, the same sensors, many seeds, and a report."""
