"""A real Kubernetes control plane on loopback, an estate for it, and the judge of a rebuild."""
