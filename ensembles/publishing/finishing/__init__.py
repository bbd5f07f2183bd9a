"""After Quarto renders: check each page, finish it, and fail the render on any fault."""
