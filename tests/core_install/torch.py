"""Hides PyTorch from the processes that the tests start. See `core_install` in conftest.py."""

raise ModuleNotFoundError("No module named 'torch'", name="torch")
