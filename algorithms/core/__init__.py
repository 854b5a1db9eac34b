"""What every learner stands on: parameters, input checks, steps, models and the driver."""
