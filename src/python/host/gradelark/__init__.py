"""What an instructor's `checks.py` can import."""
