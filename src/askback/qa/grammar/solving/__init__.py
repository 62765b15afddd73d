"""From a shape to the things that it stands for, each with its facts."""
