"""All that an analysis sees of a model: `view` to read a fitted one, and `Recipe` to refit it."""

from ensembles.views.refitting import Recipe
from ensembles.views.view import MemberView, Predictor, View, view

__all__ = ["MemberView", "Predictor", "Recipe", "View", "view"]
