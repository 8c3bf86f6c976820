"""The default solver, which is built for speed. To learn the method, read ``dual/smo.py``."""
