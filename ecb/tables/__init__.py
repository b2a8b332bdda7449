"""A user's own table: reading it, typing and encoding its columns, and writing it back."""
