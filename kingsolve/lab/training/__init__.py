"""Fitting the evaluation by self-play."""
