"""What a model learnt, and why it made a prediction: one module a method."""
