version: 2
service: network
file: security_groups

openstack_networking_secgroup_v2:
  list: {call: /security-groups, with: {project_id: "{_account}"}, disabled: ["404"]}
  details:
    # The rules that a new group gets. Before Neutron 2023.2 they are fixed, and cannot be listed.
    - {as: _templates, call: /default-security-group-rules, shared: true, absent: ["403", "404"], items: "{rules: default_security_group_rules}"}
    - as: _templates
      items: >-
        _templates.rules || !_templates && `[
        {"direction": "egress", "ethertype": "IPv4", "used_in_default_sg": true, "used_in_non_default_sg": true},
        {"direction": "egress", "ethertype": "IPv6", "used_in_default_sg": true, "used_in_non_default_sg": true},
        {"direction": "ingress", "ethertype": "IPv4", "remote_group_id": "PARENT", "used_in_default_sg": true},
        {"direction": "ingress", "ethertype": "IPv6", "remote_group_id": "PARENT", "used_in_default_sg": true}]` || `[]`
    - as: _expected
      items: >-
        merge_each(_templates, {is_default: name == 'default'})[?is_default && used_in_default_sg || !is_default && used_in_non_default_sg]
        | map(&to_string([direction, ethertype, protocol, port_range_min, port_range_max, remote_ip_prefix, remote_address_group_id,
        remote_group_id]), @)
    - as: _from_neutron
      items: >-
        merge_each(security_group_rules, {expected: _expected})[?contains(expected, to_string([direction, ethertype, protocol,
        port_range_min, port_range_max, remote_ip_prefix, remote_address_group_id,
        remote_group_id == security_group_id && 'PARENT' || remote_group_id]))].id
    - {as: _has_defaults, items: "length(_from_neutron) == length(_expected)"}
  owns:
    types: openstack_networking_secgroup_rule_v2
    ids: (_has_defaults || name == 'default') && _from_neutron
    because: Neutron gave it to the group {name}, as it does to a rebuilt one
  skip:
    - when: project_id != _account
      because: another project shares it
      lookup: {type: openstack_networking_secgroup_v2, name: "{name}", with: {name: "{name}", tenant_id: "{project_id}"}, gives: {id: "{id}", name: "{name}"}}
    - when: name == 'default'
      because: >-
        Neutron makes a default group for every project{_has_defaults == `false`
        && '; some of its first rules were deleted, and a rebuilt project would have them' || ''}
      lookup: {type: openstack_networking_secgroup_v2, name: default, with: {name: default, tenant_id: "{project_id}"}, gives: {id: "{id}", name: default}}
    - {when: "like(name, 'lb-*-*-*-*-*') && length(name) == `39`", because: Octavia made it for a load balancer}
    - {when: "like(name, 'lb-sg-*-*-*-*-*')", because: Kubernetes made it for a service}
  known_as: name
  managed: {forms: {type: openstack_compute_secgroup_v2, whole: true}}
  defaults: {stateful: true}
  supply: {tags: "{tags}"}
  cases:
    # With its own rules written out, the group is the same whatever rules a cloud gives to a new one.
    - when: "!_has_defaults || !_expected"
      supply: {delete_default_rules: true}
      moved: {arguments: [delete_default_rules], because: This counts only when the group is made.}
      to_change: {delete_default_rules: Removing it here replaces the group.}
    - when: stateful == `false` && _state.stateful == `null`
      note: it is stateless, which this version of the provider cannot set
  code:
    words: [sg, secgroup, security, group]
    lookup: {with: {name: name}, gives: [id, name]}

openstack_networking_secgroup_rule_v2:
  # Not a part, since people add rules to the default group.
  companion_of: openstack_networking_secgroup_v2
  list: {items: "_parent.project_id == _account && _parent.security_group_rules || `[]`"}
  skip:
    - {when: "like(_parent.name, 'lb-*-*-*-*-*') && length(_parent.name) == `39`", because: Octavia made it for a load balancer}
    - {when: "like(_parent.name, 'lb-sg-*-*-*-*-*')", because: Kubernetes made it for a service}
  # So whatever owns a group, such as a stack, owns its rules too.
  known_as: security_group_id
  tags: parents
  managed:
    forms: {type: openstack_compute_secgroup_v2, arguments: rule, id: "{_each.id}", all_of: "{id}"}
  cases:
    - {when: "port_range_min == `null`", omit: [port_range_min, port_range_max]}
    # Version 3 of the provider wants both or neither.
    - {when: "port_range_min != `null`", keep: [port_range_min, port_range_max]}
    - when: "like(protocol, ['*icmp*', '1', '58']) && (port_range_min == `0` || port_range_max == `0`)"
      note: the provider does not send an ICMP type or code of 0, so a rebuilt rule would allow any
    - when: remote_address_group_id && !(_state.remote_address_group_id)
      cannot_write: it allows an address group, which this version of the provider cannot set, and without that it would allow everyone
  code:
    label:
      - "{security_group_id}_{direction}_{port_range_min|protocol}"
      - "{security_group_id}_{direction}_{port_range_min|protocol}_{remote_group_id|remote_ip_prefix}"
      - "{security_group_id}_{direction}_{protocol}_{port_range_min}_{remote_group_id|remote_ip_prefix|ethertype}"
      - "{security_group_id}_{direction}_{remote_group_id|remote_ip_prefix|ethertype}"
    first: [security_group_id, description, direction, ethertype, protocol, port_range_min, port_range_max]
