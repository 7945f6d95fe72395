"""The commands of project.yml, from a user's files to a wheel."""
