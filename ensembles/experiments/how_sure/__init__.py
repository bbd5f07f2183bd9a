"""The uncertainty of a prediction."""
