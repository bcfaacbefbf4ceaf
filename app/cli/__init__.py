"""Commands, terminal output and start-up."""
