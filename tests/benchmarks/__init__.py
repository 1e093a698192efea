"""Benchmarks: `make bench`. Each reports ratios taken in one run, on servers that it starts on loopback."""
