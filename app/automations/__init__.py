"""What the running app does by itself. Each automation says whether it is live and what came of it."""
