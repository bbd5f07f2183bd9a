"""Experiments of the chapter on where importance misleads."""
