"""Measurements of speed, memory and search quality. Run `python -m benchmarks --help`."""
