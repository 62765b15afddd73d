"""The indexes from words to one graph's entities and relations."""
