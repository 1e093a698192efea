"""Games that leave this server in a file, and games that come to it in one."""
