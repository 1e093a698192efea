"""Huit: a referee for 8 Américain."""
