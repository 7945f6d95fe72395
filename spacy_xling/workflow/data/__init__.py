"""Finding, downloading and reading a user's files."""
