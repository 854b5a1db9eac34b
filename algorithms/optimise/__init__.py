"""Optimisers, written once for every differentiable model."""
