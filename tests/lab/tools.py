"""Where the programs under test and the tools installed by `scripts/tools` are."""

import os
import shlex
import shutil
from pathlib import Path

_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
HOME = Path(os.environ.get("UNCLICK_DEV_TOOLS") or _CACHE / "unclick-dev")
PROGRAMS = HOME / "programs/bin"
OLDEST = HOME / "oldest/bin"  # the oldest Terraform and OpenTofu that are tested
CLI = HOME / "cli/bin"
KUBERNETES = HOME / "kubernetes/bin"
MINISTACK = HOME / "ministack/bin/ministack"
MERMAID = HOME / "mermaid/mermaid.min.js"
PLUGINS = HOME / "programs/plugins"
PLUGINS_5 = HOME / "provider5/plugins"  # for UNCLICK_PLUGIN_DIR; Terraform finds both versions by itself
OPENSTACK = HOME / "openstack"  # the Python environment of its services
PLUGINS_OPENSTACK = HOME / "openstack-provider/plugins"
REPOSITORY = Path(__file__).parents[2]
UNCLICK = Path(os.environ.get("UNCLICK", REPOSITORY / "target/debug/unclick")).resolve()

OPENTOFU_NAMESPACE = "registry.opentofu.org"  # the host part of a provider's address, never contacted


def scratch(name: str) -> Path:
    """An empty folder for a script's run, which stays to be read."""
    work = REPOSITORY / "target/try" / name
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir(parents=True)
    return work


def write_terraform_config(work: Path) -> Path:
    """Point Terraform and OpenTofu at a mirror of scripts that start the real providers.

    Both hash a provider on every command, which takes seconds for one of over a gigabyte.
    """
    mirror = work / "mirror"
    roots = (PLUGINS, PLUGINS_5, PLUGINS_OPENSTACK)
    installed = [(root, provider) for root in roots for provider in root.glob("*/*/*/*/*/terraform-provider-*")]
    for root, provider in installed:
        namespace, *rest = provider.relative_to(root).parts
        for host in (namespace, OPENTOFU_NAMESPACE):
            launcher = mirror.joinpath(host, *rest)
            launcher.parent.mkdir(parents=True, exist_ok=True)
            launcher.write_text(f'#!/bin/sh\nGOGC=400 exec {shlex.quote(str(provider))} "$@"\n')
            launcher.chmod(0o755)
    config = work / "terraformrc"
    config.write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{mirror}" }}\n}}\n')
    return config
