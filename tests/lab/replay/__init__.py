"""Imports an account that is made of replies recorded from real AWS. The recordings are no part of the repository."""
