"""The batch client: commands that work on files and campaigns."""
