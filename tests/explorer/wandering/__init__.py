"""A seeded user who does anything in any order, and what must hold after each action."""
