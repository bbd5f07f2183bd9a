"""Find faults in the pages' sources, their figures and the rendered site."""
