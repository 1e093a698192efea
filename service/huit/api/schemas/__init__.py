"""The shape of every request and answer. `openapi.yaml` is generated from these."""
