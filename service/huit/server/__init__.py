"""Running the API: under `huit serve`, which is gunicorn with our own gevent workers, or under any WSGI server.

`master`, `worker` and `huit.wsgi` are loaded before gevent's patch, so they import the API and storage only later:
psycopg imported before that patch would block its whole worker on every query.
"""
