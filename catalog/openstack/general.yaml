# What holds for every OpenStack resource type. The types themselves are in types/; docs/catalogue.md explains the fields.
provider:
  namespace: terraform-provider-openstack
  name: openstack
  tested: 1.31.0
  preferred: 3.4.0
  supported: ">=1.31.0, <4.0.0"

# Arguments that decide what a destroy does. Where an import leaves one without its default, its entry must record that.
decide_retirement: ["*delet*", "*destroy*"]
naming_words: [uuid, ref, refs]
# The provider block and the credentials give the first three. Provider 3 reads the host that Nova picked for a server.
omit: [region, tenant_id, project_id, hypervisor_hostname]
# Provider 3.4 has these, by its source.
later_names: [
  flavor_id, hypervisor_hostname, openstack_fw_group_v2, openstack_networking_router_routes_v2, redirect_http_code, stateful,
  storage_policy, user_id,
]

places:
  account: '.+'
  account_attributes: [tenant_id]

code:
  dialect:
    tags: tags
    name_endings: [name]
    labels: ["{name}", "{_parent}"]
    shown_names: [name]
    wording:
      place: project
      coverage: A resource of a type that `unclick types openstack` does not list is not named here.
      advice:
        denied: Ask for a role that may make the call, then run the same command with `--resume`.
        unreadable: Run the same command with `--resume`, which reads only what is missing. To do without it, use `--excludes`.
      permissions: ask for a role that the service's policy allows these calls, or leave those services out with --excludes
      environment: |
        The code holds no credentials. Set `OS_CLOUD` to an entry of your `clouds.yaml`, or source your `openrc` file.
        Version 1 of the provider also needs `OS_USE_OCTAVIA=true` to find load balancers.

  region_argument: region
  region_variables: [OS_REGION_NAME]
  # The provider's own tenant_id counts for nothing once OS_CLOUD is set.
  account_check: {data: openstack_identity_auth_scope_v3, with: {name: login}, attribute: project_id}
  assigned_ids: '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}'

  ambient:
    - of: account
      local: project_id
      data: openstack_identity_auth_scope_v3
      with: {name: current}
      attribute: project_id
      within: ['(?:^|[^0-9a-f])({})(?:$|[^0-9a-f])']

  foreign_ids:
    "*": '[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{32}'
    container_ref: 'https?://.+/containers/[0-9a-f-]{36}'
    secret_ref: 'https?://.+/secrets/[0-9a-f-]{36}'

  selection:
    # An import reads tags and metadata only into the attributes that start with `all_`.
    tags: [tags, all_tags, metadata, all_metadata]
    names: [name]
    linked_names: [name]
    builtin_names: 'default|__DEFAULT__'

  systems:
    application_tags: [application, app, system, product, workload, customer]
    environment_tags: [environment, env, stage]
    environments:
      - [dev, development, develop]
      - [test, testing, tst]
      - [qa]
      - [uat]
      - [stg, staging, stage]
      - [preprod]
      - [prod, production, prd]
      - [demo]
      - [sandbox, sbx]
    all_environments: [shared, common, global, all]
    people: [openstack_identity_user_v3, openstack_identity_group_v3]
    foundations: [network, vpn, images, quotas, flavors, openstack_compute_keypair_v2, openstack_dns_zone_v2]
    ground: [network, security_groups, vpn]
    modules:
      - {name: network, files: [network, security_groups, qos, vpn], holds: network and security groups, kind: foundation}
      - {name: identity, files: [identity, quotas], holds: "users, roles and quotas", kind: support}
      - {name: keys, files: [keys], holds: secrets and certificates, kind: support}
      - {name: storage, files: [storage, images], holds: containers and images}
      - {name: compute, files: [compute, volumes, ports, flavors], holds: servers with their ports and volumes, kind: workload}
      - {name: load_balancing, files: [load_balancing], holds: load balancers}
      - {name: dns, files: [dns], holds: DNS zones and records}
    service_words: [blockstorage, compute, identity, images, keymanager, lb, networking, objectstorage, vpnaas]
    # Descriptions write these words in capitals.
    acronyms: [api, cidr, dns, http, https, id, ip, lb, qos, tcp, ttl, url, vip, vpn]
    tunable: [openstack_networking_subnet_v2.cidr, openstack_dns_zone_v2.name, "*.size"]

  membership:
    tags: [service, component, stack]
    tool_tags: ["manage*by=terra*", "manage*by=*tofu", "manage*by=pulumi", "manage*by=crossplane", "terraform=*"]
    generic_words: [
      admin, app, application, backend, backup, bastion, cache, cluster, common, config, data, database, db, default, deploy,
      disk, external, frontend, group, infra, instance, internal, key, lb, main, monitoring, my, net, network, new, node, old,
      pool, port, private, public, router, security, server, service, sg, shared, subnet, temp, terraform, tf, the, tmp, vm,
      volume, web, worker,
    ]

  label_words: {"0.0.0.0/0": anywhere, "::/0": anywhere_v6, IPv4: v4, IPv6: v6}
  port_words: {
    "22": ssh, "25": smtp, "53": dns, "80": http, "123": ntp, "389": ldap, "443": https, "445": smb, "636": ldaps,
    "1433": mssql, "1521": oracle, "2049": nfs, "3306": mysql, "3389": rdp, "5432": postgres, "5439": redshift,
    "5672": amqp, "6379": redis, "9092": kafka, "10250": kubelet, "11211": memcached, "27017": mongodb,
  }
  filler_words: [openstack, the, that, my, of, for, and, policy]

  leading_keys: [provider, region, name, description, uuid, port, network_id, subnet_id, type, protocol]
