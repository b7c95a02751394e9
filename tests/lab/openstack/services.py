"""The services, and the configuration of each. Each runs in a folder of its own, so most paths are relative."""

import json
from collections.abc import Mapping
from pathlib import Path

from lab import Json, tools

PASSWORD = "dummy-password"
REGION = "RegionOne"
USER_DATA_ROLE = "user_data_reader"  # Nova shows user data to it, as some operators do to every member
# By type in the catalogue, the service and the path of its endpoint.
CATALOGUE = {
    "identity": ("keystone", "/v3"),
    "placement": ("placement", ""),
    "network": ("neutron", ""),
    "image": ("glance", ""),
    "compute": ("nova", "/v2.1"),
    "volumev3": ("cinder", "/v3/%(project_id)s"),
    "volumev2": ("cinder", "/v3/%(project_id)s"),  # provider 1.31 reads a server's volumes through it
    "load-balancer": ("octavia", ""),
    "dns": ("designate", ""),
    "key-manager": ("barbican", ""),
    "object-store": ("swift", "/v1/AUTH_%(project_id)s"),
    "orchestration": ("heat", "/v1/%(project_id)s"),
}
SERVICES = list(dict.fromkeys(service for service, _ in CATALOGUE.values()))
NEUTRON_QUOTAS = "network subnet port security_group security_group_rule router floatingip rbac_policy"
SWIFT_FILTERS = ["catch_errors", "gatekeeper", "listing_formats", "keystoneauth", "copy", "dlo", "versioned_writes"]

Sections = dict[str, Json]


def configuration_file(service: str) -> str:
    return "glance-api.conf" if service == "glance" else f"{service}.conf"


def configure(service: str, folder: Path, urls: Mapping[str, str]) -> None:
    folder.mkdir(parents=True)
    for paste in (tools.OPENSTACK / "etc" / service).glob("*paste.ini"):
        (folder / paste.name).write_text(paste.read_text())
    own = _own(folder, urls)[service]
    common = {} if service == "swift" else _common(folder, urls)
    lines = []
    for section in common | own:
        settings = common.get(section, {}) | own.get(section, {})
        lines += [f"[{section}]", *(f"{name} = {value}" for name, value in settings.items()), ""]
    (folder / configuration_file(service)).write_text("\n".join(lines))
    if service == "nova":
        rule = f"role:admin or role:{USER_DATA_ROLE}"
        (folder / "policy.yaml").write_text(json.dumps({"os_compute_api:os-extended-server-attributes": rule}))


def _login(urls: Mapping[str, str]) -> Json:
    return {
        "auth_type": "password",
        "auth_url": f"{urls['keystone']}/v3",
        "username": "admin",
        "password": PASSWORD,
        "project_name": "admin",
        "user_domain_id": "default",
        "project_domain_id": "default",
        "region_name": REGION,
    }


def _database(name: str = "db") -> Json:
    return {"connection": f"sqlite:///{name}.sqlite", "sqlite_synchronous": False}


def _token_check(urls: Mapping[str, str]) -> Json:
    return {"www_authenticate_uri": urls["keystone"], "interface": "public", **_login(urls)}


def _common(folder: Path, urls: Mapping[str, str]) -> Sections:
    return {
        "DEFAULT": {"transport_url": "fake:/", "state_path": folder, "host": "lab", "my_ip": "127.0.0.1"},
        "database": _database(),
        "oslo_concurrency": {"lock_path": folder},
        "keystone_authtoken": {"service_token_roles": "admin", "service_token_roles_required": True}
        | _token_check(urls),
    }


def _own(folder: Path, urls: Mapping[str, str]) -> dict[str, Sections]:
    login, paste = _login(urls), {"api_paste_config": folder / "api-paste.ini"}
    service_user = {"send_service_user_token": True, **login}
    return {
        "keystone": {
            "cache": {"enabled": True, "backend": "dogpile.cache.memory_pickle"},
            "fernet_tokens": {"key_repository": folder / "fernet"},
            "fernet_receipts": {"key_repository": folder / "fernet"},
            "credential": {"key_repository": folder / "credential"},
            "identity": {"password_hash_rounds": 4},
            "token": {"expiration": 86400},
        },
        "placement": {"placement_database": {"sync_on_startup": True, **_database()}},
        "neutron": {
            "DEFAULT": {
                **paste,
                "core_plugin": "ml2",
                "service_plugins": "router,qos,trunk,port_forwarding",
                "notify_nova_on_port_status_changes": False,
                "notify_nova_on_port_data_changes": False,
                "dhcp_agent_notification": False,
                "router_auto_schedule": False,
                "network_auto_schedule": False,
                "rpc_workers": 0,
                "agent_down_time": 2000000,
                "dns_domain": "lab.test.",
            },
            "ml2": {
                "type_drivers": "flat,vlan,vxlan",
                "project_network_types": "vxlan",
                "mechanism_drivers": "openvswitch",
                "extension_drivers": "port_security,qos,dns",
            },
            "ml2_type_vxlan": {"vni_ranges": "1:2000"},
            "quotas": {"default_quota": -1, **{f"quota_{name}": -1 for name in NEUTRON_QUOTAS.split()}},
        },
        "glance": {
            "DEFAULT": {"enabled_backends": "file:file"},
            "paste_deploy": {"flavor": "keystone", "config_file": folder / "glance-api-paste.ini"},
            "glance_store": {"default_backend": "file"},
            "file": {"filesystem_store_datadir": folder / "images"},
            "os_glance_staging_store": {"filesystem_store_datadir": folder / "staging"},
            "os_glance_tasks_store": {"filesystem_store_datadir": folder / "tasks"},
        },
        "cinder": {
            "DEFAULT": {
                **paste,
                "enabled_backends": "fake",
                "glance_api_servers": urls["glance"],
                "scheduler_default_filters": "AvailabilityZoneFilter",
                "scheduler_driver_init_wait_time": 1,
                "image_conversion_dir": folder / "conversion",
                "verify_glance_signatures": "disabled",
                "rootwrap_config": "/nonexistent",
            },
            "fake": {
                "volume_driver": "lab.openstack.inside.volumes.FakeVolumes",
                "target_helper": "fake",
                "target_ip_address": "127.0.0.1",
            },
            "coordination": {"backend_url": folder.as_uri()},
            "nova": login,
            "service_user": service_user,
        },
        "nova": {
            "DEFAULT": {
                "compute_driver": "fake.FakeDriverWithoutFakeNodes",
                "vif_plugging_is_fatal": False,
                "vif_plugging_timeout": 0,
            },
            "api_database": _database("api"),
            "wsgi": paste,
            "vnc": {"enabled": False},
            "quota": {"instances": -1, "cores": -1, "ram": -1},
            "placement": login,
            "neutron": login,
            "cinder": {"catalog_info": "volumev3::publicURL", **login},
            "service_user": service_user,
        },
        "octavia": {
            "api_settings": {"enabled_provider_drivers": "noop_driver:noop", "default_provider_driver": "noop_driver"},
            "controller_worker": {
                "network_driver": "allowed_address_pairs_driver",
                "amphora_driver": "amphora_noop_driver",
                "compute_driver": "compute_noop_driver",
            },
            "certificates": {"cert_manager": "barbican_cert_manager"},
            "service_auth": login,
            "neutron": login,
            "oslo_messaging": {"topic": "octavia_prov"},
        },
        "designate": {
            "storage:sqlalchemy": _database(),
            "service:api": {"listen": "127.0.0.1:0", "enable_host_header": True, **paste},
            "service:mdns": {"listen": "127.0.0.1:0"},
        },
        "barbican": {
            "DEFAULT": {"host_href": urls["barbican"], "db_auto_create": True},
            "simple_crypto_plugin": {"kek": "ZHVtbXlkdW1teWR1bW15ZHVtbXlkdW1teWR1bW15MDA="},
        },
        "heat": {
            "DEFAULT": {
                "auth_encryption_key": "dummy" * 6 + "00",
                "convergence_engine": False,
                "deferred_auth_method": "password",
                "plugin_dirs": folder / "plugins",
                "environment_dir": folder / "environment",
                "template_dir": folder / "templates",
            },
            "paste_deploy": paste,
            "clients_keystone": {"auth_uri": urls["keystone"]},
            "trustee": {name: login[name] for name in ("auth_type", "auth_url", "username", "password")}
            | {"user_domain_id": "default"},
        },
        "swift": _swift(folder, urls),
    }


def _swift(folder: Path, urls: Mapping[str, str]) -> Sections:
    pipeline = " ".join(SWIFT_FILTERS).replace("keystoneauth", "authtoken keystoneauth")
    sections: Sections = {
        "DEFAULT": {"swift_dir": folder},
        "pipeline:main": {"pipeline": f"{pipeline} proxy-server"},
        "app:proxy-server": {"use": "egg:swift#proxy", "account_autocreate": True},
        "filter:authtoken": {
            "paste.filter_factory": "keystonemiddleware.auth_token:filter_factory",
            "delay_auth_decision": True,
            **_token_check(urls),
        },
        **{f"filter:{name}": {"use": f"egg:swift#{name}"} for name in SWIFT_FILTERS},
    }
    sections["filter:keystoneauth"] |= {"operator_roles": "admin,member", "project_reader_roles": "reader"}
    sections["filter:versioned_writes"] |= {"allow_versioned_writes": True}
    return sections
