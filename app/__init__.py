"""The command line and the window."""

import os

# MatchDesk does no linear algebra, and OpenBLAS's idle threads would spin through every start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
