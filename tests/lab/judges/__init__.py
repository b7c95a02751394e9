"""What the files and Terraform itself say about a generated folder. A judge returns the faults it finds."""
