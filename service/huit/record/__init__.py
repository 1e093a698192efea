"""The signed log: what it holds, and how it is written, read and told. `verify/` checks it."""
