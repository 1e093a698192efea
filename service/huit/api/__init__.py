"""All that knows HTTP: routes, schemas, problems, the pages and the contract."""
