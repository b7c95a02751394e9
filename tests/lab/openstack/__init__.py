"""A real OpenStack control plane on loopback, its projects and estates, and the judges of their code."""
