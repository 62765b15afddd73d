"""Question answering: a question's mentions, its readings, and one decision among them."""
