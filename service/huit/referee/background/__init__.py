"""What each worker does unasked, beside its requests."""
