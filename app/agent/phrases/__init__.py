"""What is understood with no model."""
