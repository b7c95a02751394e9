"""Projects for `unclick sync`, and the changes that people make behind their backs."""
