version: 2
service: network
file: ports

openstack_networking_port_v2:
  list: {call: /ports, with: &own {project_id: "{_account}"}}
  only: project_id == _account
  skip:
    # A server marks the unnamed ports that it cannot make again by itself.
    - when: like(device_owner, 'compute:*') && !name && !has(_marks.given_to_server, id)
      because: Nova made it for server {device_id}
      lookup:
        type: openstack_networking_port_v2
        name: "{dns_name || 'server'}"
        with: {device_id: "{device_id}", network_id: "{network_id}"}
        gives: {id: "{id}"}
    - when: like(device_owner, ['Octavia', 'neutron:LOADBALANCER*', 'ovn-lb-hm:*']) || like(name, ['octavia-lb-*', 'ovn-lb-vip-*', 'ovn-lb-hm-*'])
      because: Octavia made it for a load balancer
    - when: has(_marks.made_for_interface, id) && has(_marks.gateway, join(' ', fixed_ips[0].[subnet_id, ip_address] || `[]`))
      because: Neutron made it for an interface of router {device_id}
    - when: like(device_owner, 'network:*') && !like(device_owner, ['network:router_interface*', 'network:ha_router_replicated_interface'])
      because: Neutron made it, as {device_owner}
    - {when: "like(device_owner, 'manila:*')", because: Manila made it for a share server}
    - {when: "device_owner == 'trove'", because: Trove made it for a database}
  marks:
    made_for_interface: >-
      like(device_owner, ['network:router_interface*', 'network:ha_router_replicated_interface'])
      && !name && !description && !tags && length(fixed_ips) == `1` && id
    several_addresses: "length(fixed_ips[?contains(ip_address, '.')]) > `1` && id"
  details:
    # Neutron refuses an address that it derives from the MAC address.
    - {as: _addresses, items: "fixed_ips[].{subnet_id: subnet_id, ip_address: !like(ip_address, '*ff:fe*') && ip_address || `null`}"}
    - {as: _subnets, items: "fixed_ips[].{subnet_id: subnet_id}"}
  brings: {openstack_networking_floatingip_v2: always}
  defaults: {admin_state_up: true}
  supply: {tags: "{tags}", security_group_ids: "{security_groups}"}
  cases:
    - when: has(_marks.own_network, network_id)
      supply: {fixed_ip: "{_addresses}"}
    - when: fixed_ips && !has(_marks.own_network, network_id)
      supply: {fixed_ip: "{_subnets}"}
      comment: {fixed_ip: "It has {join(' and ', fixed_ips[].ip_address)}. Only the network's owner may ask for an address."}
    - {when: "!fixed_ips", supply: {no_fixed_ip: true}}
    - {when: "!security_groups && port_security_enabled != `false`", supply: {no_security_groups: true}}
    # A port takes this from its network.
    - {when: "!has(_marks.without_port_security, network_id)", defaults: {port_security_enabled: true}}
    - {when: "like(mac_address, 'fa:16:*') || !has(_marks.own_network, network_id)", omit: [mac_address]}
    - {when: "like(device_owner, ['compute:*', 'network:*', 'trunk:*', 'baremetal:*'])", omit: [device_id, device_owner]}
    # Nova sets it to the server's host name.
    - {when: "like(device_owner, 'compute:*')", omit: [dns_name]}
    - omit: [binding.host_id]
    - {when: "(\"binding:vnic_type\" || 'normal') == 'normal' && !\"binding:profile\"", omit: [binding]}
    - {when: "!\"binding:profile\"", omit: [binding.profile]}
    - when: trunk_details
      note: it is the parent of trunk {trunk_details.trunk_id}, and the provider cannot import a trunk
      comment: {network_id: "This port is the parent of a trunk, which the provider cannot import."}
  code:
    label: ["{name}", "{<openstack_compute_instance_v2}", "{network_id}"]
    words: [port]
    lookup: {with: {name: name}, gives: [id]}

openstack_networking_floatingip_v2:
  list: {call: /floatingips, with: *own, disabled: ["404"]}
  only: project_id == _account
  skip:
    when: like(description, 'Floating IP for Kubernetes external service *')
    because: Kubernetes made it for a service
  known_as: floating_ip_address
  managed:
    known_as: ["{floating_ip_address}"]
    forms:
      - {type: openstack_compute_floatingip_v2, whole: true}
      - {type: [openstack_compute_floatingip_associate_v2, openstack_networking_floatingip_associate_v2], id: "{floating_ip}", takes: [port_id, fixed_ip]}
  # Only an administrator may ask for an address.
  omit: [address]
  supply: {tags: "{tags}"}
  cases:
    - {when: "!has(_marks.several_addresses, port_id)", omit: [fixed_ip]}
    - when: port_forwardings
      note: it forwards ports, and the provider cannot import a port forwarding
    - when: qos_policy_id
      note: it has a QoS policy, which the provider cannot set
  code:
    label: ["{port_id}", "{description#3}", "{pool}"]
    first: [description, pool, port_id]
    identifiers: [address]
    outputs: [address]
    links: {pool: openstack_networking_network_v2.name}
    waits:
      - for: openstack_networking_router_interface_v2
        via: [[openstack_networking_port_v2, openstack_lb_loadbalancer_v2], openstack_networking_network_v2, [<openstack_networking_subnet_v2, <openstack_networking_port_v2]]
        because: &routed A router must join the port's subnet to the external network.
      - for: openstack_networking_router_interface_v2
        via: [openstack_lb_loadbalancer_v2, openstack_networking_subnet_v2]
        because: *routed
