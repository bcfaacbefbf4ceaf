"""Signs that the owner has walked away: no input for a while, and a screen that is off."""
