"""Emulated AWS accounts on loopback, the estates that fill them, and the judges of what unclick writes."""

from typing import Any

Json = dict[str, Any]
