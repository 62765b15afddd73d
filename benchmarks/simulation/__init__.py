"""The simulated user of IKAI's appendices A and B, and the tables that it gives."""
