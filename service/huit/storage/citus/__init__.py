"""What differs once Citus has spread the games over several PostgreSQL servers. `Store` chooses when to use it.

A connection needs what is here. `sharded.py` has the reads and writes, and `distribute.py` hands the games to Citus.
"""

IS_INSTALLED = "SELECT 1 FROM pg_extension WHERE extname = 'citus'"
# It can be asked only where Citus is installed.
HOLDS_THE_GAMES = "SELECT 1 FROM pg_dist_partition WHERE logicalrelid = to_regclass('games') AND partmethod = 'h'"
ALLOWS_GENERIC_PLANS = f"NOT EXISTS ({IS_INSTALLED})"  # Citus must see a query's values to choose its shards

# By the source file that a warning comes from.
DOUBTS = dict.fromkeys(
    ("remote_transaction.c", "remote_commands.c", "worker_log_messages.c"), "a node of Citus did not confirm the commit"
)
