"""Draws marks with QPainter."""
