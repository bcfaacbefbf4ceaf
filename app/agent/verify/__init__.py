"""Checks claims against readback, and gives a turn its verdict and receipt."""
