"""Trains the question matcher: `python -m training.matcher --data DIR`."""
