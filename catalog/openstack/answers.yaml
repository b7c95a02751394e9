# The provider's reads that a listing answers. docs/catalogue.md explains the fields.
answers:
  - {from: "network:/networks", listed_with: [project_id], each: networks, call: "network:/networks/{id}", with: {id: "{id}"}, reply: "{network: _items[0]}"}
  - {from: "network:/subnets", listed_with: [project_id], each: subnets, call: "network:/subnets/{id}", with: {id: "{id}"}, reply: "{subnet: _items[0]}"}
  - {from: "network:/ports", listed_with: [project_id], each: ports, call: "network:/ports/{id}", with: {id: "{id}"}, reply: "{port: _items[0]}"}
  - {from: "network:/routers", listed_with: [project_id], each: routers, call: "network:/routers/{id}", with: {id: "{id}"}, reply: "{router: _items[0]}"}
  - {from: "network:/floatingips", listed_with: [project_id], each: floatingips, call: "network:/floatingips/{id}", with: {id: "{id}"}, reply: "{floatingip: _items[0]}"}
  - {from: "network:/security-groups", listed_with: [project_id], each: security_groups, call: "network:/security-groups/{id}", with: {id: "{id}"}, reply: "{security_group: _items[0]}"}
  # One function of Neutron makes both. They differ in `tags`, `standard_attr_id` and `belongs_to_default_sg`, which no provider reads.
  - from: "network:/security-groups"
    listed_with: [project_id]
    each: security_groups[].security_group_rules[]
    call: "network:/security-group-rules/{id}"
    with: {id: "{id}"}
    reply: "{security_group_rule: _items[0]}"
  - from: "block-storage:/volumes/detail"
    listed_with: [_microversion]
    each: volumes
    call: "block-storage:/volumes/{id}"
    with: {id: "{id}"}
    reply: "{volume: _items[0]}"
  - from: "load-balancer:/lbaas/loadbalancers"
    listed_with: [project_id]
    each: loadbalancers
    call: "load-balancer:/lbaas/loadbalancers/{id}"
    with: {id: "{id}"}
    reply: "{loadbalancer: _items[0]}"
  - from: "load-balancer:/lbaas/listeners"
    listed_with: [project_id]
    each: listeners
    call: "load-balancer:/lbaas/listeners/{id}"
    with: {id: "{id}"}
    reply: "{listener: _items[0]}"
  - from: "load-balancer:/lbaas/pools"
    listed_with: [project_id]
    each: pools
    call: "load-balancer:/lbaas/pools/{id}"
    with: {id: "{id}"}
    reply: "{pool: _items[0]}"
  - from: "load-balancer:/lbaas/healthmonitors"
    listed_with: [project_id]
    each: healthmonitors
    call: "load-balancer:/lbaas/healthmonitors/{id}"
    with: {id: "{id}"}
    reply: "{healthmonitor: _items[0]}"
  - from: "load-balancer:/lbaas/l7policies"
    listed_with: [project_id]
    each: l7policies
    call: "load-balancer:/lbaas/l7policies/{id}"
    with: {id: "{id}"}
    reply: "{l7policy: _items[0]}"
  - from: "load-balancer:/lbaas/pools/{pool}/members"
    listed_with: [pool]
    each: members
    call: "load-balancer:/lbaas/pools/{pool}/members/{id}"
    with: {pool: "{_with.pool}", id: "{id}"}
    reply: "{member: _items[0]}"
  # Record sets have no rule, since a listing gives their records in another order.
  - {from: "dns:/zones", listed_with: [limit], each: zones, call: "dns:/zones/{id}", with: {id: "{id}"}, reply: "_items[0]"}
wider_calls: []
