"""The look card: scenes, colours, motion and levels, for the whole PC or the chosen zones."""
