"""Real parts for tests: server processes, PostgreSQL clusters and an HTTP client, all on loopback."""
