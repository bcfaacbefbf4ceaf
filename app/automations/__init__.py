"""What the running app does by itself. Each automation states causes, and says whether it is live."""
