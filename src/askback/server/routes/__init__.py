"""The API, one topic a file. An endpoint's `visit` says which roles it admits, and its docstring is its reference."""
