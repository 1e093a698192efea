"""HTTP: routes, schemas, limits and problems."""
