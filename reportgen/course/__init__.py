"""A folder of the user's files, read into scenarios, lectures and settings."""
