"""A lock for a few lines that never wait for anything, such as a count that requests share.

Under gevent, `threading`'s locks are written in Python, and a move would pay for a dozen. This one is the interpreter's
own. It keeps threads apart, and greenlets cannot meet in lines that never wait.
"""

from _thread import RLock as BriefLock

__all__ = ["BriefLock"]
