"""The inner loops: plain Python on NumPy arrays, compiled by Numba.

Small NumPy calls hold the interpreter lock and starve the window; these loops release it.
They also run uncompiled, with NUMBA_DISABLE_JIT=1.

The lecture is in `propagation`, `activations`, `errors`, `rules` and `epochs`. Their weighted sums
are spelt out for speed in `single` and `several`.
"""
