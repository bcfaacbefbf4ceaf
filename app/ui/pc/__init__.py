"""The picture of the owner's PC: drawing it, choosing zones in it, and arranging it."""
