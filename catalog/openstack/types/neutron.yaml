version: 2
service: network
file: network

openstack_networking_network_v2:
  # An administrator's listing without a filter has every project's networks.
  list:
    call: /networks
    each: [own, shared, external]
    with:
      project_id: &if_own "{_each == 'own' && _account || `null`}"
      shared: &if_shared "{_each == 'shared' || `null`}"
      router:external: "{_each == 'external' || `null`}"
  only: _each == (project_id == _account && 'own' || shared && 'shared' || 'external')
  skip:
    - when: project_id != _account && "router:external"
      because: it is an external network of another project
      lookup:
        type: openstack_networking_network_v2
        name: "{name || 'external'}"
        with: {name: "{name}", external: true}
        unique: "{name}"
        gives: {id: "{id}", name: "{name}"}
    - when: project_id != _account
      because: another project shares it
      lookup: {type: openstack_networking_network_v2, name: "{name || 'shared'}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}", name: "{name}"}}
  marks:
    own_network: project_id == _account && id
    without_port_security: port_security_enabled == `false` && id
  details:
    as: _segments
    items: >-
      (segments || [@])[?"provider:physical_network"].{physical_network: "provider:physical_network",
      network_type: "provider:network_type", segmentation_id: "provider:segmentation_id"}
  known_as: name
  defaults: {admin_state_up: true, external: false, port_security_enabled: true, shared: false, transparent_vlan: false}
  # Neutron picks a tunnel's segment. Only an administrator sees a physical one.
  omit: [segments]
  supply: {tags: "{tags}"}
  misread: {segments: "{_segments}"}
  cases:
    # What Geneve, VXLAN and GRE leave of 1500 and 9000 bytes. Any other size may be someone's choice.
    when: contains(`[0, 1442, 1450, 1458, 8942, 8950, 8958]`, mtu || `0`)
    omit: [mtu]
  code:
    words: [net, network]
    lookup: {with: {name: name}, gives: [id, name]}

openstack_networking_subnet_v2:
  list: &own_and_shared
    call: /subnets
    each: [own, shared]
    with: {project_id: *if_own, shared: *if_shared}
  only: &once _each == (project_id == _account && 'own' || 'shared')
  skip:
    when: project_id != _account
    because: another project shares it
    lookup: {type: openstack_networking_subnet_v2, name: "{name || cidr}", with: {network_id: "{network_id}", cidr: "{cidr}"}, gives: {id: "{id}"}}
  marks: {gateway: "gateway_ip && join(' ', [id, gateway_ip])"}
  brings: {openstack_networking_router_interface_v2: always}
  omit: [allocation_pools, {host_routes: openstack_networking_subnet_route_v2}]
  supply: {tags: "{tags}"}
  cases:
    - {when: "ip_version == `4`", defaults: {gateway_ip: "{address_at(cidr, `1`)}"}}
    # Without a pool, Neutron gives out every address after the gateway.
    - when: >-
        length(allocation_pools) == `1` && allocation_pools[0].end == address_at(cidr, ip_version == `4` && `-2` || `-1`)
        && allocation_pools[0].start == address_at(cidr, gateway_ip == address_at(cidr, `1`) && `2` || `1`)
      omit: [allocation_pool]
    - when: service_types && !(_state.service_types)
      note: this version of the provider cannot set its service types
    - when: dns_publish_fixed_ip && !(_state.dns_publish_fixed_ip)
      note: it publishes its addresses in DNS, which this version of the provider cannot set
    - when: segment_id && !(_state.segment_id)
      note: it is on one segment of its network, which this version of the provider cannot set
  code:
    label: ["{name}", "{network_id}", "{network_id}_{cidr}"]
    words: [subnet, sub]
    first: [name, description, network_id, cidr, ip_version]
    ranges: [cidr]
    lookup: {with: {name: name, cidr: cidr}, gives: [id, cidr]}

openstack_networking_subnet_route_v2:
  part_of: openstack_networking_subnet_v2
  list: {items: _parent.host_routes}
  id: "{_parent.id}-route-{destination}-{nexthop}"
  tags: parents
  managed:
    forms:
      type: openstack_networking_subnet_v2
      arguments: host_routes
      id: "{id}-route-{_each.destination_cidr}-{_each.next_hop}"
      all_of: "{id}"
  code:
    label: &route_label ["{_parent}_to_{destination_cidr}", "{_parent}_to_{destination_cidr}_via_{next_hop}"]
    first: [subnet_id, destination_cidr]

openstack_networking_subnetpool_v2:
  list: {<<: *own_and_shared, call: /subnetpools, disabled: ["404"]}
  only: *once
  skip:
    when: project_id != _account
    because: another project shares it
    lookup: {type: openstack_networking_subnetpool_v2, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}"}}
  # The prefixes say which version it is.
  omit: [ip_version]
  supply: {tags: "{tags}"}
  cases:
    - {when: "ip_version == `4`", defaults: {min_prefixlen: 8, max_prefixlen: 32}}
    - {when: "ip_version == `6`", defaults: {min_prefixlen: 64, max_prefixlen: 128}}
    - {when: default_prefixlen == min_prefixlen, omit: [default_prefixlen]}
  code:
    words: [pool, subnetpool]
    first: [name, description, prefixes]
    lookup: {with: {name: name}, gives: [id]}

openstack_networking_addressscope_v2:
  list: {<<: *own_and_shared, call: /address-scopes, disabled: ["404"]}
  only: *once
  skip:
    when: project_id != _account
    because: another project shares it
    lookup:
      type: openstack_networking_addressscope_v2
      name: "{name}"
      with: {name: "{name}", ip_version: "{ip_version}"}
      unique: "{name} {ip_version}"
      gives: {id: "{id}"}
  defaults: {shared: false}
  code:
    words: [scope]
    lookup: {with: {name: name}, gives: [id]}

openstack_networking_router_v2:
  list: {call: /routers, with: &own {project_id: "{_account}"}, disabled: ["404"]}
  only: project_id == _account
  # Neutron picks the gateway's address, and only an administrator may ask for one.
  omit: [external_gateway, external_fixed_ip]
  defaults: {admin_state_up: true, distributed: false, enable_snat: true}
  supply: {tags: "{tags}"}
  cases:
    - {when: "!external_gateway_info", omit: [enable_snat]}
    - when: routes && name && _provider == `1`
      comment: {name: "Provider 1.31 clears a router's routes in any edit of it, and does not notice. Use version 3 for that."}
    - when: routes && _provider == `1`
      note: provider 1.31 clears its routes in any edit of it, so use version 3 for that
    - when: "!admin_state_up"
      note: it is disabled, and the provider disables a rebuilt router only in a second apply
    - when: external_gateway_info.qos_policy_id
      note: its gateway has a QoS policy, which the provider does not read
    - when: length(external_gateways || `[]`) > `1`
      note: it has several gateways, and the provider knows only the first
  code:
    words: [router, rtr]
    lookup: {with: {name: name}, gives: [id]}

openstack_networking_router_interface_v2:
  part_of: openstack_networking_router_v2
  belongs_to: "{device_id}"
  list:
    call: /ports
    with: *own
    items: "ports[?like(device_owner, ['network:router_interface*', 'network:ha_router_replicated_interface'])]"
  tags: parents
  cases:
    # Adding a subnet makes a plain port at its gateway. Any other port is a resource of its own.
    - when: has(_marks.made_for_interface, id) && has(_marks.gateway, join(' ', fixed_ips[0].[subnet_id, ip_address] || `[]`))
      omit: [port_id]
    - when: "!(has(_marks.made_for_interface, id) && has(_marks.gateway, join(' ', fixed_ips[0].[subnet_id, ip_address] || `[]`)))"
      omit: [subnet_id]
  code:
    label: ["{subnet_id|port_id}", "{router_id}_{subnet_id|port_id}"]
    first: [router_id]

openstack_networking_router_route_v2:
  part_of: openstack_networking_router_v2
  list: {items: _parent.routes}
  id: "{_parent.id}-route-{destination}-{nexthop}"
  tags: parents
  managed:
    forms:
      type: openstack_networking_router_routes_v2
      each: routes
      id: "{id}-route-{_each.destination_cidr}-{_each.next_hop}"
      all_of: "{id}"
  code:
    label: *route_label
    first: [router_id, destination_cidr]
    waits:
      for: openstack_networking_router_interface_v2
      via: [openstack_networking_router_v2]
      because: The next hop must be on one of the router's subnets.

openstack_networking_rbac_policy_v2:
  list: {call: /rbac-policies, with: *own, disabled: ["404"]}
  only: project_id == _account
  skip:
    when: target_tenant == '*' && like(object_type, ['network', 'qos_policy', 'subnetpool', 'address_scope'])
    because: Neutron keeps it for the argument `shared` or `external` of its {object_type}
  cases:
    when: "!like(object_type, ['network', 'qos_policy'])"
    note: version 1 of the provider cannot share a {object_type}
  code:
    label: ["{object_id}", "{object_id}_{action}"]
    first: [object_type, object_id, action]
