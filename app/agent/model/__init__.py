"""Turns by a model, behind the spend gate."""
