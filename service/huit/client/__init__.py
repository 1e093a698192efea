"""`huit.Client`: playing over HTTP, with the retries, proofs and receipts that are a client's half of the work."""

from huit.client.client import Client
from huit.client.connection import ApiError
from huit.client.seat import Seat

__all__ = ["ApiError", "Client", "Seat"]
