"""Samples from one-parameter models. Likelihoods of one shape share a module."""
