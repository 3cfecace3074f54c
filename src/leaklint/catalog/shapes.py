"""Patterns for the names of calls that the catalog lacks. The shape of a call is the evidence, and
its name only tells which part it plays."""

TRAINING = "train|fit|learn|optimi[sz]|backprop|descent|sgd|epoch"
PREDICTING = "predict|classif|forecast"
TUNING = r"optimi[sz]|minimi[sz]|maximi[sz]|fmin|tun(?:e|ing)|search|brute|evolution|anneal|^run$"
"""In the name of any library's call that tries a function of the user's on many settings."""
