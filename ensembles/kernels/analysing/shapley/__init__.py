"""Shapley values of trees. A player is a feature, or a group of them that is revealed as one."""
