"""What the diagnostics share. Nothing here is public."""
