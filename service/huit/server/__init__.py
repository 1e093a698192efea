"""Running the API: under `huit serve`, which is gunicorn with our own gevent workers, or under any WSGI server.

Only `application`, `preparing` and `sockets` may import the API or storage when they are loaded. The others import them
late: psycopg imported before gevent's patch would block its whole worker on every query.
"""
