"""Run the Python of the book's pages, side by side, for Quarto."""
