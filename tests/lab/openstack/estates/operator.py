"""What an administrator names: the people of a domain, the catalogue, quotas, shared images and restored volumes."""

from typing import Any

from lab.openstack.client import Client
from lab.openstack.estate import PREFIX, Collection, Estate, Read, Recipe
from lab.openstack.services import USER_DATA_ROLE

NAMED = (
    *(f"identity_{kind}_v3" for kind in ("project", "user", "group", "role", "role_assignment")),
    *(f"identity_{kind}_v3" for kind in ("application_credential", "service", "endpoint")),
    *("compute_quotaset_v2", "networking_quota_v2", "blockstorage_quotaset_v3", "compute_flavor_access_v2"),
    *("images_image_v2", "images_image_access_accept_v2", "blockstorage_volume_v3"),
)
REBUILT = ("compute_quotaset_v2", "networking_quota_v2", "blockstorage_quotaset_v3", "compute_flavor_access_v2")


def fill(estate: Estate) -> None:
    organise(estate)
    for kind in ("service", "endpoint"):
        for own in estate.api.get("identity", f"/{kind}s")[f"{kind}s"]:
            estate.record(f"identity_{kind}_v3", "", own["id"], required="%(" not in own.get("url", ""))
    limit(estate)
    receive_images(estate)
    restore(estate)


def organise(estate: Estate) -> None:
    api, project = estate.api, estate.project.id
    domain = api.get("identity", f"/projects/{project}")["project"]["domain_id"]
    estate.literals.append(domain)
    estate.record("identity_project_v3", "own", project)
    for user in api.get("identity", f"/users?domain_id={domain}")["users"]:
        estate.record("identity_user_v3", user["name"], user["id"])

    def make(kind: str, **fields: Any) -> str:
        return estate.make(f"identity_{kind}_v3", Collection("identity", f"/{kind}s", kind), domain_id=domain, **fields)

    child = make("project", name="research", parent_id=project, description="Experiments", tags=["lab"], enabled=False)
    options = {"ignore_password_expiry": True, "multi_factor_auth_rules": [["password", "totp"]]}
    account = {"password": "CANARY-f3Hj9cXa2Qe7", "email": "robot@operator.example", "options": options}
    user = make("user", name="robot", description="Runs the nightly jobs", default_project_id=child, **account)
    group, role = make("group", name="auditors", description="They only look"), make("role", name="auditor")
    estate.edits |= {child: "Experiments", user: "Runs the nightly jobs", group: "They only look"}
    api.call("identity", "PUT", f"/groups/{group}/users/{user}")
    roles = {own["name"]: own["id"] for own in api.get("identity", "/roles")["roles"]}
    estate.record("identity_role_v3", USER_DATA_ROLE, roles[USER_DATA_ROLE])
    estate.left_out[roles["member"]] = "Keystone"

    api.call("identity", "PUT", f"/projects/{child}/groups/{group}/roles/{role}")
    api.call("identity", "PUT", f"/domains/{domain}/users/{user}/roles/{roles['reader']}")
    api.call("identity", "PUT", f"/OS-INHERIT/domains/{domain}/groups/{group}/roles/{role}/inherited_to_projects")
    direct = api.get("identity", f"/role_assignments?scope.project.id={project}")["role_assignments"]
    assignments = [f"/{project}//{own['user']['id']}/{own['role']['id']}" for own in direct]
    for own in (*assignments, f"/{child}/{group}//{role}", f"{domain}///{user}/{roles['reader']}"):
        estate.record("identity_role_assignment_v3", "", own)
    estate.left_out[f"{domain}//{group}//{role}"] = "inherit"

    credentials = Collection("identity", f"/users/{api.user_id}/application_credentials", "application_credential")
    rules = [{"service": "compute", "method": "GET", "path": "/v2.1/servers"}]
    settings = {"roles": [{"name": "reader"}], "access_rules": rules, "expires_at": "2099-01-01T00:00:00"}
    estate.make("identity_application_credential_v3", credentials, name="ci", secret="CANARY-t7Wm2", **settings)


def limit(estate: Estate) -> None:
    api, project = estate.api, estate.project.id
    for kind, service, path, body in (
        ("compute_quotaset_v2", "compute", "/os-quota-sets", {"quota_set": {"cores": 12, "key_pairs": 0}}),
        ("networking_quota_v2", "network", "/v2.0/quotas", {"quota": {"network": 3, "floatingip": 0}}),
        ("blockstorage_quotaset_v3", "volumev3", "/os-quota-sets", {"quota_set": {"gigabytes": 40}}),
    ):
        api.call(service, "PUT", f"{path}/{project}", body)
        estate.record(kind, "", project, Read(service, f"{path}/{project}"))
    size = {"vcpus": 2, "ram": 512, "disk": 1, "os-flavor-access:is_public": False}
    flavor = api.create("compute", "/flavors", "flavor", name=f"{estate.project.name}.large", **size)
    api.call("compute", "POST", f"/flavors/{flavor}/action", {"addTenantAccess": {"tenant": project}})
    estate.record("compute_flavor_access_v2", "large", f"{flavor}/{project}")
    estate.literals.append(flavor)


def upload(api: Client, name: str, **fields: Any) -> str:
    image = api.call(
        "image", "POST", "/v2/images", {"name": name, "disk_format": "raw", "container_format": "bare"} | fields
    )
    api.call("image", "PUT", image["file"], bytes(512))
    return str(image["id"])


def receive_images(estate: Estate) -> None:
    """The firewall has a namesake that is not shared with the project, but an administrator finds both."""
    vendor, project = Client(estate.project.urls, "admin", "admin"), estate.project.id
    upload(vendor, f"firewall-{estate.project.name}")
    for name in ("appliance", "firewall"):
        image = upload(vendor, f"{name}-{estate.project.name}")
        vendor.call("image", "POST", f"/v2/images/{image}/members", {"member": project})
        estate.api.call("image", "PUT", f"/v2/images/{image}/members/{project}", {"status": "accepted"})
        estate.record("images_image_access_accept_v2", name, f"{image}/{project}")
        estate.left_out[image] = "shares"
        estate.literals += [image] if name == "firewall" else []
    estate.record("images_image_v2", "nightly", upload(estate.api, "nightly", image_type="snapshot"))
    estate.record("images_image_v2", "retired", upload(estate.api, "retired", os_hidden=True, protected=True))


def restore(estate: Estate) -> None:
    volume = estate.volume("original", 1, imageRef=estate.offer.image)
    snapshot = estate.api.create("volumev3", "/snapshots", "snapshot", volume_id=volume)
    estate.api.wait("volumev3", f"/snapshots/{snapshot}", "snapshot", status="available")
    estate.volume("restored", 1, snapshot_id=snapshot)
    estate.literals.append(snapshot)


RECIPE = Recipe(
    fill,
    user="admin",
    arguments=("--resources", ",".join(PREFIX + kind for kind in NAMED)),
    unbuildable=dict.fromkeys(set(NAMED) - set(REBUILT), "it is the domain's, or needs what only this project has"),
    has_own_domain=True,
)
