"""How well it remembers what people tell it in conversation."""
