version: 2
service: dns
file: dns

openstack_dns_zone_v2:
  list: {call: /zones, with: &long_pages {limit: max}}
  skip:
    - &deleted {when: action == 'DELETE', because: it is being deleted}
    - when: project_id != _account
      because: another project shares it
      lookup: {type: openstack_dns_zone_v2, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}"}}
  defaults: {ttl: 3600, type: PRIMARY}
  cases:
    when: type == 'SECONDARY'
    omit: [ttl]
    misread: {email: null}
    moved: {arguments: [email], because: Designate sets this for a secondary zone.}
    to_change: {email: "It refuses any other, so do not remove it here."}
  code:
    first: [name, description, type, email, ttl]
    holds_data: true
    lookup: {with: {name: name}, gives: [id]}

openstack_dns_recordset_v2:
  companion_of: openstack_dns_zone_v2
  # A secondary zone's records are copies of its master's.
  list:
    when: _parent.type != 'SECONDARY' && _parent.action != 'DELETE'
    call: /zones/{zone}/recordsets
    with: {<<: *long_pages, zone: "{_parent.id}"}
  only: project_id == _account || _parent.project_id == _account
  id: "{zone_id}/{id}"
  tags: parents
  skip:
    - {when: "type == 'SOA' || type == 'NS' && name == _parent.name", because: Designate makes it with the zone}
    - {when: project_id != _account, because: "a project with which the zone is shared made it"}
    - *deleted
  # The provider reads 0 for a set that has its zone's TTL.
  defaults: {ttl: 0}
  code:
    label: ["{name}", "{name}_{type}"]
    first: [zone_id, name, description, type, ttl, records]
    links:
      records:
        - openstack_networking_floatingip_v2.address
        - openstack_lb_loadbalancer_v2.vip_address
        - openstack_networking_port_v2.all_fixed_ips.0
        - openstack_compute_instance_v2.access_ip_v4
