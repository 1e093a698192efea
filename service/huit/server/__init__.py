"""Running the API under gunicorn, with gevent workers.

Nothing here may import the API or storage when it is loaded: psycopg imported before gevent's patch would block its
whole worker on every query.
"""
