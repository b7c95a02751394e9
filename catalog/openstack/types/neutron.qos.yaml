version: 2
service: network
file: qos

openstack_networking_qos_policy_v2:
  list:
    call: /qos/policies
    each: [own, shared]
    with:
      project_id: "{_each == 'own' && _account || `null`}"
      shared: "{_each == 'shared' || `null`}"
    disabled: ["404"]
  only: _each == (project_id == _account && 'own' || 'shared')
  skip:
    when: project_id != _account
    because: another project shares it
    lookup: {type: openstack_networking_qos_policy_v2, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}"}}
  supply: {tags: "{tags}"}
  cases:
    when: "rules[?!like(type, ['bandwidth_limit', 'dscp_marking', 'minimum_bandwidth'])]"
    note: "the provider has no type for its rules of these kinds: {join(', ', rules[?!like(type, ['bandwidth_limit', 'dscp_marking', 'minimum_bandwidth'])].type)}"
  code:
    words: [qos]
    lookup: {with: {name: name}, gives: [id]}

openstack_networking_qos_bandwidth_limit_rule_v2:
  part_of: openstack_networking_qos_policy_v2
  list: {items: "_parent.rules[?type == 'bandwidth_limit']"}
  id: "{_parent.id}/{id}"
  tags: parents
  code: &by_direction {label: ["{_parent}", "{_parent}_{_state.direction}"], first: [qos_policy_id, direction]}

openstack_networking_qos_dscp_marking_rule_v2:
  part_of: openstack_networking_qos_policy_v2
  list: {items: "_parent.rules[?type == 'dscp_marking']"}
  id: "{_parent.id}/{id}"
  tags: parents
  code: {label: ["{_parent}"], first: [qos_policy_id]}

openstack_networking_qos_minimum_bandwidth_rule_v2:
  part_of: openstack_networking_qos_policy_v2
  list: {items: "_parent.rules[?type == 'minimum_bandwidth']"}
  id: "{_parent.id}/{id}"
  tags: parents
  code: *by_direction
