"""Write the generated parts of pages, and finish what Quarto renders."""
