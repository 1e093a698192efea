"""Running the API: under `huit serve`, which is gunicorn with our own gevent workers, or under any WSGI server.

Only `duties` and `preparing` may import the API or storage when they are loaded, and the others import those two late:
psycopg imported before gevent's patch would block its whole worker on every query.
"""
