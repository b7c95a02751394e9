"""Accounts filled through the service APIs, each with a manifest of what Terraform should import."""
