"""Runs moto's server, without two searches that it repeats for every request and that take a quarter of its time."""

import gc
from functools import cache

from moto import backends, server
from moto.core import responses

if __name__ == "__main__":
    modules = frozenset(backends.list_of_moto_modules())
    vars(backends)["list_of_moto_modules"] = lambda: modules
    vars(responses)["method_names_from_class"] = cache(vars(responses)["method_names_from_class"])
    gc.set_threshold(100_000)  # its API models are millions of objects
    server.main()
