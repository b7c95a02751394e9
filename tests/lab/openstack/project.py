"""A project with its users, and the programs that run against it."""

import json
import secrets
from collections.abc import Mapping
from pathlib import Path

from lab import Json, tools
from lab.gateway.router import Watched
from lab.openstack import offer
from lab.openstack.client import DEFAULT_DOMAIN, Client
from lab.openstack.gateway import Gateway
from lab.openstack.services import PASSWORD, REGION, USER_DATA_ROLE
from lab.workplace import EnvChanges, Finished

# Each project's users and their roles. Only `colleague` is a member as Nova's default policy has it.
USERS = {"member": ["member", USER_DATA_ROLE], "colleague": ["member"], "reader": ["reader"], "admin": ["admin"]}
# Provider 1.31 otherwise sends a load balancer's calls to Neutron. unclick must do without it.
OCTAVIA = {"OS_USE_OCTAVIA": "true"}
TERRAFORMS = ("terraform", "tofu")
AUTHORITY = "ca.pem"


class Project:
    def __init__(self, urls: dict[str, str], name: str, domain: str = DEFAULT_DOMAIN) -> None:
        self.urls, self.name, self.domain = urls, name, domain
        self._clients: dict[str, Client] = {}

    @property
    def id(self) -> str:
        return self.client().project_id

    def user_name(self, user: str) -> str:
        return f"{self.name}-{user}"

    def client(self, user: str = "member") -> Client:
        if user not in self._clients:
            self._clients[user] = Client(self.urls, self.user_name(user), self.name, self.domain)
        return self._clients[user]

    def password_login(self, user: str = "member") -> Json:
        """The `auth` of a cloud in clouds.yaml, but for its `auth_url`. So are the next two."""
        domains = dict.fromkeys(["user_domain_name", "project_domain_name"], self.domain)
        return {"username": self.user_name(user), "password": PASSWORD, "project_name": self.name, **domains}

    def token_login(self, user: str = "member") -> Json:
        return {"token": self.client(user).token, "project_id": self.id}

    def application_login(self, user: str = "member") -> Json:
        client, key = self.client(user), "application_credential"
        wanted = {"name": secrets.token_hex(4), "secret": PASSWORD}
        made = client.create("identity", f"/users/{client.user_id}/{key}s", key, **wanted)
        return {f"{key}_id": made, f"{key}_secret": PASSWORD}


def new_project(urls: dict[str, str], stem: str, *, has_own_domain: bool = False) -> Project:
    """Its name is `stem` and a suffix, since one lab serves many runs."""
    admin, project = Client(urls, "admin", "admin"), Project(urls, f"{stem}-{secrets.token_hex(3)}")
    domain = "default"
    if has_own_domain:
        project.domain, domain = project.name, admin.create("identity", "/domains", "domain", name=project.name)
    made = admin.create("identity", "/projects", "project", name=project.name, domain_id=domain)
    for user, roles in USERS.items():
        fields = {"name": project.user_name(user), "password": PASSWORD, "domain_id": domain}
        user_id = admin.create("identity", "/users", "user", **fields)
        for role in roles:
            offer.grant(admin, made, user_id, role)
    return project


def cloud_entry(keystone: str, login: Json, **more: str) -> Json:
    """One cloud of clouds.yaml."""
    kind = "password" if "password" in login else "v3token" if "token" in login else "v3applicationcredential"
    return {"auth_type": kind, "auth": {"auth_url": f"{keystone}/v3", **login}, "region_name": REGION, **more}


def write_clouds(project: Project, keystone: str, folder: Path, user: str) -> dict[str, str]:
    """A clouds.yaml with a cloud named after each user. It gives the variables that lead there as `user`."""
    trust = {"cacert": str(folder / AUTHORITY)} if keystone.startswith("https:") else {}
    clouds = {name: cloud_entry(keystone, project.password_login(name), **trust) for name in USERS}
    path = folder / "config/clouds.yaml"  # not in the working folder, where it would be found without being named
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps({"clouds": clouds}, indent=2))
    return {
        "OS_CLIENT_CONFIG_FILE": str(path),
        "OS_CLOUD": user,
        "UNCLICK_PLUGIN_DIR": str(tools.PLUGINS_OPENSTACK),
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], "http://127.0.0.1:1"),  # nobody is there
        "NO_PROXY": "127.0.0.1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "CHECKPOINT_DISABLE": "1",
    }


class Access(Watched):
    """One user's way to a project, with a folder and a gateway of its own."""

    gateway: Gateway

    def __init__(self, project: Project, user: str, gateway: Gateway, work: Path, shared: Mapping[str, str]) -> None:
        self.project, self.user, self.gateway, self.work = project, user, gateway, work
        self.authority = work / AUTHORITY  # if the gateway serves TLS
        self._variables = {**shared, **write_clouds(project, gateway.urls["keystone"], work, user)}

    def variables(self) -> dict[str, str]:
        return self._variables

    def env(self, changes: EnvChanges | None = None) -> dict[str, str]:
        return super().env({"UNCLICK_PLUGIN_DIR": str(tools.PLUGINS_OPENSTACK), **(changes or {})})

    def run(self, *command: str | Path, cwd: Path | None = None, env: EnvChanges | None = None) -> Finished:
        needed = OCTAVIA if Path(command[0]).name in TERRAFORMS else {}
        return super().run(*command, cwd=cwd, env={**needed, **(env or {})})

    def cloud_entry(self, login: Json, **more: str) -> Json:
        return cloud_entry(self.gateway.urls["keystone"], login, **more)

    def openrc(self, login: Json) -> EnvChanges:
        """The changes that put a login in `OS_*` variables, in place of clouds.yaml."""
        entry = self.cloud_entry(login)
        settings = entry.pop("auth") | entry
        given = {f"OS_{name.upper()}": value for name, value in settings.items()}
        return {"OS_CLOUD": None, "OS_CLIENT_CONFIG_FILE": None, **given}
