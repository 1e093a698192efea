"""The log: how entries are made, replayed and checked. No web or database library."""
