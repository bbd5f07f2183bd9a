"""What the book and a report share: page helpers, the theme, the tools and the checks of a site."""
