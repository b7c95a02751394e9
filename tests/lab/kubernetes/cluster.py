"""etcd, kube-apiserver and kube-controller-manager, with no node."""

import json
import ssl
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

from lab import Json, tools
from lab.workplace import Workplace, free_ports, wait_until

# Each user's token is its name. `scanner` may do anything, so only the audit log shows that it does not.
USERS = {"admin": "system:masters", "controller": "system:masters", "scanner": "system:masters", "limited": "staff"}
AUDIT_POLICY = {
    "apiVersion": "audit.k8s.io/v1",
    "kind": "Policy",
    "omitStages": ["RequestReceived"],
    "rules": [{"level": "Metadata", "users": ["scanner", "limited"]}],
}


class Cluster(Workplace):
    def __init__(self, work: Path, url: str, cache: Path) -> None:
        self.work = work
        self.url = url
        self.authority = work / "certificates/apiserver.crt"
        self._variables = {
            "KUBECONFIG": str(self.kubeconfig("scanner")),
            "KUBE_CONFIG_PATH": str(self.kubeconfig("scanner")),
            "TF_CLI_CONFIG_FILE": str(tools.write_terraform_config(work)),
            "UNCLICK_CACHE_DIR": str(cache),
            # Loopback is exempt, and anything else finds nobody there.
            **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], f"http://127.0.0.1:{free_ports(1)[0]}"),
        }

    def variables(self) -> dict[str, str]:
        return self._variables

    def settings(self, user: Json, context: str = "lab") -> Json:
        """A kubeconfig."""
        return {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [
                {"name": "lab", "cluster": {"server": self.url, "certificate-authority": str(self.authority)}}
            ],
            "users": [{"name": context, "user": user}],
            "contexts": [{"name": context, "context": {"cluster": "lab", "user": context}}],
            "current-context": context,
        }

    def kubeconfig(self, user: str) -> Path:
        path = self.work / f"{user}.kubeconfig"
        if not path.exists():
            path.write_text(json.dumps(self.settings({"token": user})))
        return path

    def kubectl(self, *arguments: str | Path) -> str:
        return self.must("kubectl", "--kubeconfig", self.kubeconfig("admin"), *arguments)

    def request(self, path: str, body: Json | None = None) -> Json:
        """With a body, it creates an object."""
        opener = build_opener(ProxyHandler({}), HTTPSHandler(context=ssl.create_default_context(cafile=self.authority)))
        headers = {"Authorization": "Bearer admin", "Content-Type": "application/json"}
        with opener.open(Request(self.url + path, json.dumps(body).encode() if body else None, headers)) as reply:
            return dict(json.load(reply))

    @contextmanager
    def audited(self) -> Iterator[list[Json]]:
        """Once it ends, the list has the requests of `scanner` and `limited`."""
        requests: list[Json] = []
        with (self.work / "audit.log").open() as log:
            log.read()
            yield requests
            requests += map(json.loads, log)


@contextmanager
def _running(work: Path, program: str, flags: dict[str, object]) -> Iterator[None]:
    command = [str(tools.KUBERNETES / program), *(f"--{name}={value}" for name, value in flags.items())]
    with (work / f"{program}.log").open("w") as log:
        process = subprocess.Popen(command, cwd=work, env={}, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        yield
    finally:
        process.kill()
        process.wait()


@contextmanager
def running_cluster(work: Path, cache: Path, flags: dict[str, str] | None = None) -> Iterator[Cluster]:
    """`cache` is unclick's, and `flags` are more for the API server."""
    work.mkdir(parents=True, exist_ok=True)
    key = ec.generate_private_key(ec.SECP256R1())
    (work / "accounts.key").write_bytes(
        key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
    )
    (work / "tokens.csv").write_text("".join(f"{user},{user},{user},{group}\n" for user, group in USERS.items()))
    (work / "audit.json").write_text(json.dumps(AUDIT_POLICY))
    (work / "audit.log").touch()
    client, peer, port = free_ports(3)
    cluster = Cluster(work, f"https://127.0.0.1:{port}", cache)
    etcd = {
        **dict.fromkeys(["listen-client-urls", "advertise-client-urls"], f"http://127.0.0.1:{client}"),
        **dict.fromkeys(["listen-peer-urls", "initial-advertise-peer-urls"], f"http://127.0.0.1:{peer}"),
        "initial-cluster": f"default=http://127.0.0.1:{peer}",
        "unsafe-no-fsync": True,
    }
    server = {
        **dict.fromkeys(["bind-address", "advertise-address"], "127.0.0.1"),
        **dict.fromkeys(["service-account-key-file", "service-account-signing-key-file"], "accounts.key"),
        "audit-log-path": "audit.log",
        "audit-policy-file": "audit.json",
        "authorization-mode": "RBAC",
        "cert-dir": "certificates",
        "endpoint-reconciler-type": "none",  # it would refuse a loopback address
        "etcd-servers": f"http://127.0.0.1:{client}",
        "secure-port": port,
        "service-account-issuer": "https://kubernetes.default.svc",
        "service-cluster-ip-range": "10.96.0.0/16",
        "token-auth-file": "tokens.csv",
        **(flags or {}),
    }
    controllers = {
        "kube-api-burst": 500,
        "kube-api-qps": 500,
        "kubeconfig": cluster.kubeconfig("controller"),
        "leader-elect": False,
        "root-ca-file": cluster.authority,
        "secure-port": 0,
        "service-account-private-key-file": "accounts.key",
    }
    with _running(work, "etcd", dict(etcd)), _running(work, "kube-apiserver", dict(server)):
        wait_until("the API server is ready", lambda: cluster.request("/api/v1/namespaces/default/services/kubernetes"))
        with _running(work, "kube-controller-manager", controllers):
            wait_until(
                "the controllers run", lambda: cluster.request("/api/v1/namespaces/default/serviceaccounts/default")
            )
            yield cluster
