"""Accounts filled through the service APIs, each with a manifest of what Terraform should import."""

SYSTEMS = ["serverless", "containers", "data", "network", "governance", "website", "workloads"]
# Those that must clear the general bar.
NAMES = ["shop", "services", "servers", "backends", "awkward", "stages", "platform", "canned", *SYSTEMS]
