"""Projects as people fill them by hand. Each module here is one estate, and has a `RECIPE`."""

import importlib
import pkgutil

from lab.openstack.estate import Estate, Recipe
from lab.openstack.project import Project

NAMES = sorted(module.name for module in pkgutil.iter_modules(__path__))


def recipe(name: str) -> Recipe:
    found: Recipe = importlib.import_module(f"{__name__}.{name}").RECIPE
    return found


def build(name: str, project: Project) -> Estate:
    estate = Estate(project, recipe(name).user)
    recipe(name).fill(estate)
    return estate
