"""What runs inside a service's process, under the Python that the services are installed in."""
