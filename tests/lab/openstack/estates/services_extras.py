"""The awkward settings of volumes, images, load balancers, zones, containers and secrets, and what controllers made."""

import base64
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat

from lab import Json
from lab.openstack.estate import COLLECTIONS, Collection, Estate, Read, Recipe
from lab.openstack.services import PASSWORD

IMAGE_FILE = Path(__file__).with_name("__init__.py")  # any file will do
BINARY_PAYLOAD = base64.b64encode(bytes(range(128, 160))).decode()
MEMBER_ADDRESS = "10.30.0.10"
STACK = "batch"
# Plain words, which no search for secrets would find by their looks.
TEMPORARY_URL_KEY, SYNC_KEY = "windowsill", "marmalade"
POLICIES = Collection("load-balancer", "/v2/lbaas/l7policies", "l7policy")


def fill(estate: Estate) -> None:
    pools = [{"start": "10.30.0.100", "end": "10.30.0.199"}]
    network, subnet = estate.network("main", "10.30.0.0/24", allocation_pools=pools)
    fixed_ips = [{"subnet_id": subnet, "ip_address": MEMBER_ADDRESS}]
    estate.make("networking_port_v2", name="api", network_id=network, fixed_ips=fixed_ips)
    scratch = store(estate, publish_image(estate))
    address = balance(estate, subnet, keep_secrets(estate))
    name_hosts(estate, address)
    keep_objects(estate)
    run_kubernetes(estate, subnet)
    orchestrate(estate, network, subnet, scratch)


def publish_image(estate: Estate) -> str:
    formats = {"disk_format": "raw", "container_format": "bare"}
    settings = {"min_ram": 256, "tags": ["golden"], "os_distro": "debian", "built_by": "The image pipeline"}
    image = estate.make("images_image_v2", Collection("image", "/v2/images"), name="Golden 12", **formats, **settings)
    estate.edits[image] = "The image pipeline"
    neighbour = estate.project.client("admin").create("identity", "/projects", "project", name=image)
    estate.api.call("image", "POST", f"/v2/images/{image}/members", {"member": neighbour})
    members = Read("image", f"/v2/images/{image}/members")
    estate.record("images_image_access_v2", "neighbour", f"{image}/{neighbour}", members)
    estate.literals.append(neighbour)

    snapshot = estate.api.call("image", "POST", "/v2/images", {"name": "nightly", "image_type": "snapshot", **formats})
    for own in (image, snapshot["id"]):
        estate.api.call("image", "PUT", f"/v2/images/{own}/file", IMAGE_FILE.read_bytes())
    estate.left_out[snapshot["id"]] = "snapshot"
    estate.left_out[estate.api.call("image", "POST", "/v2/images", {"name": "unfinished"})["id"]] = "no data"
    estate.left_out[estate.offer.image] = "public"
    return image


def store(estate: Estate, image: str) -> str:
    """It gives the volume that the stack attaches."""
    template = estate.volume("template", 1, imageRef=image)
    estate.volume("copy", 1, source_volid=template)
    estate.volume("", 1)
    scratch = estate.volume("scratch", 1, metadata={"purpose": "Intermediate results"})
    estate.edits[scratch] = "Intermediate results"
    return scratch


def keep_secrets(estate: Estate) -> str:
    """It gives the reference of a certificate's container."""
    api, root = estate.api, f"{estate.api.endpoints['key-manager']}/v1"
    token = estate.secret("token", "CANARY-h6Tq1xWb8Ns3", algorithm="aes", bit_length=256, mode="cbc")
    api.call("key-manager", "PUT", f"/v1/secrets/{token}/metadata", {"metadata": {"rotated": "monthly"}})
    api.call("key-manager", "PUT", f"/v1/secrets/{token}/acl", {"read": {"project-access": False}})
    estate.reads[estate.manifest[-1]] += [
        Read("key-manager", f"/v1/secrets/{token}/{at}") for at in ("metadata", "acl")
    ]
    as_bytes = {"payload_content_type": "application/octet-stream", "payload_content_encoding": "base64"}
    estate.secret("file", base64.b64encode(b"token: CANARY-r2Vd7kLm5Jc9\n").decode(), **as_bytes)
    estate.secret("binary", BINARY_PAYLOAD, **as_bytes)

    def make(kind: str, **fields: Any) -> str:
        reference = str(api.call("key-manager", "POST", f"/v1/{kind}s", fields)[f"{kind}_ref"])
        own = reference.rpartition("/")[2]
        estate.record(f"keymanager_{kind}_v1", "", own, Read("key-manager", f"/v1/{kind}s/{own}"))
        return reference

    order = make("order", type="key", meta={"name": "disks", "algorithm": "aes", "bit_length": 256, "mode": "xts"})
    ordered = api.get("key-manager", order.removeprefix(api.endpoints["key-manager"]))["secret_ref"]
    estate.left_out[ordered.rpartition("/")[2]] = "order"
    make("container", name="keys", type="generic", secret_refs=[{"name": "disks", "secret_ref": ordered}])
    parts = {name: estate.secret(f"site-{name}", text) for name, text in certificate().items()}
    references = [{"name": name, "secret_ref": f"{root}/secrets/{own}"} for name, own in parts.items()]
    estate.literals.append(api_user_of_octavia(estate))
    return make("container", name="site", type="certificate", secret_refs=references)


def api_user_of_octavia(estate: Estate) -> str:
    """Octavia adds it to the ACLs of a listener's secrets."""
    return str(estate.project.client("admin").get("identity", "/users?name=admin")["users"][0]["id"])


def certificate() -> dict[str, str]:
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "api.extras.example")])
    signed = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=90))
    return {
        "certificate": signed.sign(key, hashes.SHA256()).public_bytes(Encoding.PEM).decode().strip(),
        "private_key": key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()).decode().strip(),
    }


def balance(estate: Estate, subnet: str, tls: str) -> str:
    """It gives the load balancer's address."""
    balancer = estate.balancer("api", subnet, description="In front of the API")
    estate.edits[balancer] = "In front of the API"

    def listen(port: int, protocol: str = "HTTP", **fields: Any) -> str:
        return estate.make("lb_listener_v2", loadbalancer_id=balancer, protocol=protocol, protocol_port=port, **fields)

    def pool(name: str, **fields: Any) -> str:
        return estate.make("lb_pool_v2", name=name, protocol="HTTP", lb_algorithm="LEAST_CONNECTIONS", **fields)

    cookie = {"type": "APP_COOKIE", "cookie_name": "session"}
    shared = pool("shared", loadbalancer_id=balancer, session_persistence=cookie, description="For both listeners")
    estate.edits[shared] = "For both listeners"
    plain = listen(80, default_pool_id=shared, insert_headers={"X-Forwarded-For": "true"}, connection_limit=500)
    listen(443, "TERMINATED_HTTPS", default_pool_id=shared, default_tls_container_ref=tls, timeout_client_data=9000)
    closed = listen(8080, admin_state_up=False, allowed_cidrs=["198.51.100.0/24"])
    members = Collection("load-balancer", f"/v2/lbaas/pools/{shared}/members", "member")
    estate.make("lb_member_v2", members, shared, address=MEMBER_ADDRESS, protocol_port=80, subnet_id=subnet, weight=0)
    estate.make("lb_member_v2", members, shared, address="2001:db8::7", protocol_port=80, admin_state_up=False)
    probe = {"delay": 5, "timeout": 3, "max_retries": 2, "max_retries_down": 5}
    estate.make("lb_monitor_v2", pool_id=shared, type="HTTP", http_method="HEAD", expected_codes="200-204", **probe)
    static = pool("static", loadbalancer_id=balancer)
    estate.make("lb_monitor_v2", pool_id=static, type="TCP", **probe)

    def route(listener: str, rule: Json, **fields: Any) -> None:
        policy = estate.make("lb_l7policy_v2", POLICIES, listener_id=listener, **fields)
        estate.make(
            "lb_l7rule_v2", Collection("load-balancer", f"{POLICIES.path}/{policy}/rules", "rule"), policy, **rule
        )

    path = {"type": "PATH", "compare_type": "REGEX", "value": r"^/static/.*\.css$"}
    header = {"type": "HEADER", "key": "X-Team", "compare_type": "EQUAL_TO", "value": "${ops}", "invert": True}
    route(closed, path, action="REDIRECT_TO_POOL", redirect_pool_id=static)
    route(closed, header, name="outsiders", action="REJECT")
    route(plain, path, action="REDIRECT_TO_URL", redirect_url="https://cdn.extras.example/")
    return str(estate.api.get("load-balancer", f"/v2/lbaas/loadbalancers/{balancer}")["loadbalancer"]["vip_address"])


def name_hosts(estate: Estate, address: str) -> None:
    zone = estate.make("dns_zone_v2", name="extras.example.", email="ops@extras.example", ttl=600)
    sets = Collection("dns", f"/v2/zones/{zone}/recordsets")
    estate.left_out |= {own["id"]: "Designate" for own in estate.api.get("dns", sets.path)["recordsets"]}
    for name, kind, records in (
        ("api.", "A", [address]),
        ("api.", "AAAA", ["2001:db8::1", "2001:db8::2"]),
        ("*.", "CNAME", ["api.extras.example."]),
        ("lab.", "NS", ["ns1.lab.example."]),
        ("", "MX", ["10 mail.example.", "20 spare.example."]),
    ):
        estate.make("dns_recordset_v2", sets, zone, name=f"{name}extras.example.", type=kind, records=records)
    text = {"type": "TXT", "records": ['"v=spf1 -all"'], "ttl": 60, "description": "No mail from here"}
    estate.edits[estate.make("dns_recordset_v2", sets, zone, name="extras.example.", **text)] = "No mail from here"
    # The lab has no worker, so nothing is transferred.
    estate.make("dns_zone_v2", name="copied.example.", type="SECONDARY", masters=["127.0.0.1:5354"])


def keep_objects(estate: Estate) -> None:
    def container(name: str, **headers: str) -> None:
        estate.api.call("object-store", "PUT", f"/{name}", b"", **headers)
        estate.record("objectstorage_container_v1", name, name, Read("object-store", f"/{name}"))

    writers = {"X_Container_Read": ".r:*,.rlistings", "X_Container_Write": f"{estate.project.id}:*"}
    container("site+café", X_Container_Meta_Web_Index="index.html", **writers)
    estate.api.call("object-store", "PUT", "/site+café/index.html", b"CANARY-z5Bn3qYh7Fd2")
    container("downloads", X_Container_Meta_Temp_URL_Key=TEMPORARY_URL_KEY, X_Container_Sync_Key=SYNC_KEY)
    estate.secrets += [TEMPORARY_URL_KEY, SYNC_KEY]
    container("archive")
    estate.api.call("object-store", "PUT", "/versioned", b"", X_History_Location="archive")


def run_kubernetes(estate: Estate, subnet: str) -> None:
    def create(kind: str, **fields: Any) -> str:
        return estate.api.create(*COLLECTIONS[kind], **fields)

    claim = create("blockstorage_volume_v3", name="pvc-1", size=1, metadata={"cinder.csi.openstack.org/cluster": "k8s"})
    balancer = create("lb_loadbalancer_v2", name="kube_service_k8s_default_web", vip_subnet_id=subnet)
    create("lb_listener_v2", loadbalancer_id=balancer, protocol="TCP", protocol_port=80)
    estate.left_out |= dict.fromkeys([claim, balancer], "Kubernetes")


def orchestrate(estate: Estate, network: str, subnet: str, volume: str) -> None:
    """A stack that uses a network, a router and a volume which were made by hand, and owns none of them."""

    def resource(kind: str, **properties: Any) -> Json:
        return {"type": f"OS::{kind}", "properties": properties}

    router = estate.make("networking_router_v2", name="main")
    key = (
        ec.generate_private_key(ec.SECP256R1())
        .public_key()
        .public_bytes(Encoding.OpenSSH, PublicFormat.OpenSSH)
        .decode()
    )
    disk = {"image": estate.offer.image, "volume_size": 1, "boot_index": 0, "delete_on_termination": True}
    server = {"flavor": estate.offer.flavor, "networks": [{"subnet": subnet}], "block_device_mapping_v2": [disk]}
    server |= {"user_data_format": "RAW"}  # any other needs the CloudFormation API of Heat
    route = resource("Neutron::ExtraRoute", router_id=router, destination="10.99.0.0/24", nexthop=MEMBER_ADDRESS)
    resources = {
        "borrowed": {"type": "OS::Neutron::Net", "external_id": network},
        "nothing": resource("Heat::None"),
        "interface": resource("Neutron::RouterInterface", router=router, subnet=subnet),
        "route": route | {"depends_on": "interface"},
        "key": resource("Nova::KeyPair", name="batch-key", public_key=key),
        "results": resource("Swift::Container", name="batch-results"),
        "worker": resource("Nova::Server", **server),
        "attachment": resource("Cinder::VolumeAttachment", instance_uuid={"get_resource": "worker"}, volume_id=volume),
        "spares": resource("Heat::ResourceGroup", count=1, resource_def=resource("Cinder::Volume", size=1)),
    }
    parameters = {"word": {"type": "string", "default": "CANARY-m8Gs4wPe6Ut1"}}
    outputs = {"word": {"value": {"get_param": "word"}}}
    template = {"heat_template_version": "2018-08-31", "parameters": parameters, "resources": resources}
    body = {"stack_name": STACK, "template": template | {"outputs": outputs}}
    login = {"X_Auth_User": estate.project.user_name(estate.user), "X_Auth_Key": PASSWORD}  # the lab has no trusts
    path = f"/stacks/{STACK}/{estate.api.call('orchestration', 'POST', '/stacks', body, **login)['stack']['id']}"
    estate.api.wait("orchestration", path, "stack", stack_status="CREATE_COMPLETE")
    made = estate.api.get("orchestration", f"{path}/resources?nested_depth=1")["resources"]
    owned = [own["physical_resource_id"] for own in made if own["resource_name"] in ("key", "results", "worker", "0")]
    estate.left_out |= dict.fromkeys([*owned, f"{router}-route-"], f"Heat stack {STACK}")


RECIPE = Recipe(
    fill,
    arguments=("--with-secrets",),
    variables={"golden_12_local_file_path": str(IMAGE_FILE), "binary_payload": BINARY_PAYLOAD},
    assigned={
        # The stack has attached a volume and added a route.
        "blockstorage_volume_v3": {"attachments", "status", "attached_mode", "readonly"},
        "networking_router_v2": {"routes"},
        "objectstorage_container_v1": {"x-container-meta-temp-url-key", "x-container-sync-key"},
    },
)
