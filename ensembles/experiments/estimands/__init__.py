"""What each importance measure tends to with unlimited data."""
