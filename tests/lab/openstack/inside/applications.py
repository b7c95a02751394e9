"""Each service's WSGI application, with its workers started in the same process. The order of the imports matters."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Untyped = Any  # the services have no types
# By table, the key in a report of Octavia's driver.
BALANCER_PARTS = {
    "load_balancer": "loadbalancers",
    "listener": "listeners",
    "pool": "pools",
    "member": "members",
    "health_monitor": "healthmonitors",
    "l7policy": "l7policies",
    "l7rule": "l7rules",
}


def _api(service: str) -> Untyped:
    return import_module(f"{service}.wsgi.api").application


def _name_configuration(service: str) -> None:
    sys.argv += ["--config-file", str(Path(f"{service}.conf").resolve())]


def _use_threads() -> None:
    from oslo_service import backend

    backend.init_backend(backend.BackendType.THREADING)


def _settled(application: Untyped, settle: Callable[[sqlite3.Connection], None]) -> Untyped:
    """Finishes pending work between calls, so that none sees it half done."""
    database = sqlite3.connect("db.sqlite", isolation_level=None, timeout=30, check_same_thread=False)

    def settled(environ: object, respond: object) -> Untyped:
        settle(database)
        return application(environ, respond)

    return settled


def keystone() -> Untyped:
    return _api("keystone")


def placement() -> Untyped:
    return _api("placement")


def glance() -> Untyped:
    return _api("glance")


def neutron() -> Untyped:
    _use_threads()
    import sqlalchemy
    from neutron.db.migration.models import head

    head.get_metadata().create_all(sqlalchemy.create_engine("sqlite:///db.sqlite"))  # SQLite cannot run its migrations
    os.environ["OS_NEUTRON_CONFIG_FILES"] = "neutron.conf"
    options = {"start-time": str(int(time.time())).encode(), "processes": b"1"}
    uwsgi: Untyped = SimpleNamespace(opt=options, worker_id=lambda: 1, numproc=1)  # it expects to run under that
    sys.modules["uwsgi"] = uwsgi
    application = _api("neutron")
    from neutron_lib import context
    from neutron_lib.plugins import directory

    agent = {  # only a record of one, so that ports bind
        "agent_type": "Open vSwitch agent",
        "binary": "neutron-openvswitch-agent",
        "host": "lab",
        "topic": "N/A",
        "configurations": {"tunnel_types": ["vxlan"], "bridge_mappings": {"public": "br-ex"}},
    }
    directory.get_plugin().create_or_update_agent(context.get_admin_context(), agent)
    return application


def cinder() -> Untyped:
    _name_configuration("cinder")
    import_module("cinder.monkey_patch").patch()
    application = _api("cinder")
    from cinder.service import Service

    Service.create(binary="cinder-scheduler").start()
    Service.create(host="lab@fake", service_name="fake", binary="cinder-volume", coordination=True).start()
    return application


def nova() -> Untyped:
    application = import_module("nova.wsgi.osapi_compute").application
    from nova import context
    from nova.compute import rpcapi
    from nova.objects import host_mapping
    from nova.service import Service

    Service.create(binary="nova-conductor", topic="conductor").start()
    Service.create(binary="nova-scheduler", topic="scheduler").start()
    Service.create(binary="nova-compute", topic=rpcapi.RPC_TOPIC, topic_alt=rpcapi.RPC_TOPIC_ALT).start()
    host_mapping.discover_hosts(context.get_admin_context())
    return application


def _fit_octavia_to_sqlite() -> None:
    """It sets options that SQLite's pool lacks, and fills its look-up tables by migrations that SQLite cannot run."""
    from oslo_db.sqlalchemy import engines

    create, prepare = engines.sqlalchemy.create_engine, engines._init_events
    lacking = ("pool_timeout", "pool_size", "max_overflow")
    engines.sqlalchemy.create_engine = lambda url, **options: create(
        url, **{name: value for name, value in options.items() if name not in lacking}
    )
    engines._init_events = lambda engine, **options: prepare(engine, **options | {"sqlite_fk": False})


def octavia() -> Untyped:
    _name_configuration("octavia")
    _fit_octavia_to_sqlite()
    application = _api("octavia")
    from octavia.api.drivers.driver_agent.driver_updater import DriverUpdater
    from octavia.api.drivers.noop_driver.driver import NoopProviderDriver
    from octavia.db import api, base_models
    from octavia_lib.api.drivers import exceptions

    def leave_the_port_to_octavia(*_: object, **__: object) -> None:
        raise exceptions.NotImplementedError

    def report(database: sqlite3.Connection) -> None:
        """The driver that does nothing never reports back."""
        active = "provisioning_status = 'ACTIVE', operating_status = 'ONLINE'"
        for table, key in reversed(BALANCER_PARTS.items()):
            gone = database.execute(f"select id from {table} where provisioning_status = 'PENDING_DELETE'").fetchall()
            for (one,) in gone:
                DriverUpdater().update_loadbalancer_status({key: [{"id": one, "provisioning_status": "DELETED"}]})
            database.execute(f"update {table} set {active} where provisioning_status like 'PENDING_%'")

    NoopProviderDriver.create_vip_port = leave_the_port_to_octavia
    base_models.BASE.metadata.create_all(api.get_engine())
    return _settled(application, report)


def designate() -> Untyped:
    import_module("designate.cmd")
    _name_configuration("designate")
    application = _api("designate")
    from designate import context, objects
    from designate.central import service

    central, admin = service.Service(), context.DesignateContext.get_admin_context(all_tenants=True)
    central.start()

    def own_pool(_scheduler: object, _context: object, zone: Untyped) -> Untyped:
        """A zone's name is unique within a pool, and many projects have the same estate."""
        for pool in central.storage.find_pools(admin, {"name": zone.tenant_id}):
            return pool.id
        servers = objects.PoolNsRecordList.from_list([{"hostname": "ns1.lab.test.", "priority": 1}])
        return central.storage.create_pool(admin, objects.Pool(name=zone.tenant_id, ns_records=servers)).id

    type(central.scheduler).schedule_zone = own_pool
    service.Service._check_zone_ownership_conflicts = lambda *_: None  # it looks across pools
    service.Service._validate_pool_tsig_key = lambda *_: None  # no zone is transferred

    def publish(database: sqlite3.Connection) -> None:
        """There is no worker and no name server."""
        deleted = "status = 'DELETED', deleted = replace(id, '-', ''), deleted_at = datetime('now')"
        database.execute(f"update zones set action = 'NONE', {deleted} where action = 'DELETE'")
        database.execute("delete from records where action = 'DELETE'")
        for table in ("zones", "records"):
            database.execute(f"update {table} set action = 'NONE', status = 'ACTIVE' where status = 'PENDING'")

    return _settled(application, publish)


def barbican() -> Untyped:
    _name_configuration("barbican")
    from barbican.common import config
    from paste import deploy

    config.CONF(sys.argv[1:], project="barbican")
    parse = config.parse_args
    config.parse_args = lambda conf, args=None, **options: parse(conf, args=sys.argv[1:], **options)
    return deploy.loadapp(f"config:{Path('barbican-api-paste.ini').resolve()}")


def heat() -> Untyped:
    _use_threads()
    _name_configuration("heat")
    application = _api("heat")
    from heat.engine.service import EngineService

    EngineService("lab", "engine").start()
    return application
