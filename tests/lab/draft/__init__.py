"""Drafts a catalogue entry and its fixture from the provider, the API models and CloudFormation's schemas."""


class Undraftable(Exception):
    """Its text is for the user."""
