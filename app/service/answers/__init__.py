"""What the service does for each request, in one module for each family of them."""
