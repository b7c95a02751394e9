version: 2
service: load-balancer
file: load_balancing

# Provider 1.31 lacks `tags`, and the other arguments that the notes here name. Provider 3 has them.
openstack_lb_loadbalancer_v2:
  list: {call: /lbaas/loadbalancers, with: &own {project_id: "{_account}"}}
  details:
    as: _chosen_groups
    call: network:/security-groups
    with: *own
    items: "entries(security_groups[?name != 'default' && !like(name, 'lb-????????-????-*')], 'id', 'name')"
    shared: true
  only: project_id == _account
  skip:
    - {when: "like(provisioning_status, '*DELETE*')", because: it is being deleted}
    - {when: "like(name, 'kube_service_*')", because: Kubernetes' cloud controller made it for a service}
    - {when: "like(name, 'kube_ingress_*')", because: Kubernetes' ingress controller made it}
  known_as: "[vip_port_id, vip_address]"
  brings: {openstack_networking_floatingip_v2: always}
  omit: [vip_address, vip_port_id]
  cases:
    - {when: vip_subnet_id, omit: [vip_network_id]}
    # Its port then has Octavia's own group, or the project's default one.
    - {when: "!has(_chosen_groups, _state.security_group_ids)", omit: [security_group_ids]}
    - &tags {when: tags && !(_state.tags), note: "it has tags, which only a later provider can express"}
    - when: availability_zone && !(_state.availability_zone)
      note: it is in the availability zone {availability_zone}, which only a later provider can express
    - {when: vip_qos_policy_id && !(_state.vip_qos_policy_id), note: "it has a QoS policy, which only a later provider can express"}
    - {when: additional_vips, note: "it has additional addresses, which the provider cannot express"}
    - {when: vip_sg_ids, note: "it has security groups in vip_sg_ids, which the provider cannot express"}
  code:
    words: [lb, loadbalancer, load, balancer]
    label: ["{name}", "{vip_subnet_id}"]
    identifiers: {vip_port_id: provided}
    outputs: [vip_address]

openstack_lb_listener_v2:
  part_of: openstack_lb_loadbalancer_v2
  belongs_to: "{loadbalancers[0].id}"
  list: {call: /lbaas/listeners, with: *own}
  details: {as: _pools, call: /lbaas/pools, with: *own, items: pools, shared: true}
  defaults: {connection_limit: -1, timeout_client_data: 50000, timeout_member_connect: 5000, timeout_member_data: 50000, timeout_tcp_inspect: 0}
  cases:
    # A pool that serves only this listener names it. Otherwise each listener names the pool.
    - when: "!(pick(_pools, 'id', default_pool_id).listeners[1])"
      omit: {default_pool_id: openstack_lb_pool_v2}
    - *tags
    - when: like(protocol, ['SCTP', 'PROMETHEUS']) && !contains(keys(_state), 'tags')
      cannot_write: &protocol only a later provider knows the protocol {protocol}
    - when: protocol == 'TERMINATED_HTTPS' && !contains(keys(_state), 'tags')
      note: only a later provider can express its TLS versions, ciphers, ALPN protocols, HSTS and client authentication
  code:
    words: [listener]
    label: ["{name}", "{_parent}_{protocol_port}", "{_parent}_{protocol}_{protocol_port}"]
    first: [name, description, loadbalancer_id, protocol, protocol_port]

openstack_lb_pool_v2:
  part_of: openstack_lb_loadbalancer_v2
  belongs_to: "{loadbalancers[0].id}"
  list: {call: /lbaas/pools, with: *own}
  details: {as: _listeners, call: /lbaas/listeners, with: *own, items: listeners, shared: true}
  cases:
    # A rebuild would make it the default pool of whichever listener the import names.
    - when: listeners[1] || listeners && pick(_listeners, 'id', listeners[0].id).default_pool_id != id
      misread: {listener_id: null, loadbalancer_id: "{loadbalancers[0].id}"}
      moved: {arguments: [listener_id, loadbalancer_id], because: An import takes the first listener that uses the pool for its owner.}
      to_change: {listener_id: &replaces Removing one here replaces the pool., loadbalancer_id: *replaces}
    - {when: "!session_persistence", omit: [persistence]}
    - *tags
    - {when: "like(protocol, ['SCTP', 'PROXYV2']) && !contains(keys(_state), 'tags')", cannot_write: *protocol}
    - {when: tls_enabled && !(_state.tls_enabled), note: "it uses TLS to its members, which only a later provider can express"}
    - when: session_persistence.persistence_timeout || session_persistence.persistence_granularity
      note: its persistence has a timeout or a granularity, which the provider cannot express
  code:
    words: [pool]
    label: ["{name}", "{listener_id|loadbalancer_id}"]
    first: [name, description, loadbalancer_id, listener_id, protocol, lb_method]

openstack_lb_member_v2:
  part_of: openstack_lb_pool_v2
  list: {when: _parent.members, call: "/lbaas/pools/{pool}/members", with: {pool: "{_parent.id}"}}
  id: "{_parent.id}/{id}"
  managed:
    id: "{pool_id}/{id}"
    forms: {type: openstack_lb_members_v2, each: member, id: "{pool_id}/{_each.id}", all_of: "{pool_id}"}
  defaults: {weight: 1}
  cases:
    - *tags
    - {when: backup && !(_state.backup), note: "it is a backup member, which only a later provider can express"}
    - when: (monitor_address || monitor_port) && !contains(keys(_state), 'monitor_port')
      note: it is monitored at another address or port, which only a later provider can express
  code:
    words: [member]
    label: ["{name}", "{_parent}_{name|address}", "{_parent}_{address}_{protocol_port}"]
    first: [name, pool_id, address, protocol_port, subnet_id]
    links: {address: [openstack_networking_port_v2.all_fixed_ips.0, openstack_compute_instance_v2.access_ip_v4]}

openstack_lb_monitor_v2:
  part_of: openstack_lb_pool_v2
  belongs_to: "{pools[0].id}"
  list: {call: /lbaas/healthmonitors, with: *own}
  defaults: {expected_codes: "200", http_method: GET, max_retries_down: 3, url_path: /}
  cases:
    - &no_tags {when: tags, note: "it has tags, which the provider cannot express"}
    - when: type == 'SCTP' && !contains(keys(_state), 'domain_name')
      cannot_write: only a later provider knows the type SCTP
    - when: (domain_name || http_version > `1`) && !contains(keys(_state), 'domain_name')
      note: it has an HTTP version or a domain name, which only a later provider can express
  code:
    words: [monitor, healthmonitor]
    first: [name, pool_id, type, url_path, delay, timeout, max_retries]

openstack_lb_l7policy_v2:
  part_of: openstack_lb_listener_v2
  belongs_to: "{listener_id}"
  list: {call: /lbaas/l7policies, with: *own}
  defaults: {redirect_http_code: 302}
  cases:
    - *no_tags
    - when: action == 'REDIRECT_PREFIX' && !(_state.redirect_prefix)
      cannot_write: only a later provider knows the action REDIRECT_PREFIX
    - when: redirect_http_code && redirect_http_code != `302` && !(_state.redirect_http_code)
      note: it redirects with the status {redirect_http_code}, which only a later provider can express
    - when: position > `2`
      comment: {position: "Octavia renumbers policies as they are made, so a rebuild may need a second apply."}
  code:
    words: [policy, l7policy]
    label: ["{name}", "{_parent}_{redirect_pool_id|action}", "{_parent}_{position}"]
    first: [name, description, listener_id, position, action]

openstack_lb_l7rule_v2:
  part_of: openstack_lb_l7policy_v2
  list: {when: _parent.rules, call: "/lbaas/l7policies/{policy}/rules", with: {policy: "{_parent.id}"}}
  id: "{_parent.id}/{id}"
  managed: {id: "{l7policy_id}/{id}"}
  cases:
    - *no_tags
    - {when: "_provider == `1` && like(type, 'SSL_*')", cannot_write: "only a later provider knows the type {type}"}
  code:
    label: ["{_parent}_{type}", "{_parent}_{type}_{key|value}"]
    first: [l7policy_id, type, key, compare_type, value]
