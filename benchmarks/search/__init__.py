"""Search and quoting: on SQuAD's articles, on LoCoMo's conversations, and at size."""
