"""What the importance measures share. Nothing here is public."""
