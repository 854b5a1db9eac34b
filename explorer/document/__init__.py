"""What the user has made: points, a learner, undo, and the recorded training. No Qt."""
