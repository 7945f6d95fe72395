"""The steps. Each takes earlier steps' results, and stores its own."""
