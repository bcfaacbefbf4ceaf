"""Decides and makes every write to the lights. Everything above it only states causes."""
