"""List what is wrong with the code that was generated for a project."""
