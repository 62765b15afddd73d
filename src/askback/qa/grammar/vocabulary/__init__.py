"""What English words mean, whatever the graph."""
