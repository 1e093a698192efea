"""Checking records with no server and no database, as `huit verify` does."""
