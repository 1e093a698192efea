"""The log, format 1: how entries are made, replayed and checked. No web or database library."""
