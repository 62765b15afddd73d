"""Question-answer pairs to entries: parsing them, writing them, and editing what was written."""
