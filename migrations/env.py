"""Alembic's entry point. Huit hands it a connection, inside a transaction that holds the migration lock."""

from alembic import context

from huit.storage.tables import metadata

context.configure(connection=context.config.attributes["connection"], target_metadata=metadata, render_as_batch=True)
context.run_migrations()
