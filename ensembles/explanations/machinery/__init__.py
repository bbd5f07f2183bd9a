"""What the explanations share. Nothing here is public."""
