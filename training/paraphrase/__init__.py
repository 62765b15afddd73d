"""Trains the network that says whether a question is a taught one in other words."""
