"""The book's analysis of one table, in steps that a report's experiment puts together."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
