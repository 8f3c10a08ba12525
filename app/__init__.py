"""The command line and the window."""

import atexit
import gc
import os

# MatchDesk does no linear algebra, and OpenBLAS's idle threads would spin through every start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Collections slow the libraries' loading, and a full one outlasts a decision.
gc.set_threshold(20_000, 20, 100)
atexit.register(gc.freeze)  # or leaving would first search all their objects for garbage
