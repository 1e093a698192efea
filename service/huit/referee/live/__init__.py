"""What goes on between requests: readers who wait for entries, and clocks that run out."""
