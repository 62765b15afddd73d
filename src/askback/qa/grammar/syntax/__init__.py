"""From a question to every shape that its words can have."""
