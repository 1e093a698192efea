"""The use cases, with one module for each thing that a user names. None of them knows HTTP."""
