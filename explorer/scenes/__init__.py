"""Turns a step into marks to draw, by the type of its model. No Qt."""
