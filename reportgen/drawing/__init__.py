"""Vector drawings: what figures and typeset formulas become, on their way to SVG or PDF."""
