version: 2
service: compute
file: quotas

# Limits that equal the defaults are written too, since provider 1.31 sets any that is left out to 0.
openstack_compute_quotaset_v2:
  list: {call: "/os-quota-sets/{project}", with: &own {project: "{_account}"}, items: "[quota_set]"}
  id: &project "{_account}"
  skip: &named {unless: named, because: only an administrator can change it}
  # Provider 3 adds the region to the id.
  managed: &by_project {id: "{project_id}"}
  code: &quota {label: [project], first: [project_id]}

openstack_networking_quota_v2:
  list: {call: "network:/quotas/{project}", with: *own, items: "[quota]"}
  details:
    - {as: _default, call: "network:/quotas/{project}/default", with: *own, items: quota}
    - {as: _written, items: "['_*', 'floatingip', 'network', 'port', 'rbac_policy', 'router', 'security_group*', 'subnet*']"}
  id: *project
  skip: *named
  managed: *by_project
  cases:
    when: without(@, _written) != without(_default, _written)
    note: it also limits what the provider has no argument for, such as trunks
  code: *quota

openstack_blockstorage_quotaset_v3:
  list: {call: "block-storage:/os-quota-sets/{project}", with: *own, items: "[quota_set]"}
  id: *project
  skip: *named
  managed: *by_project
  cases:
    when: pairs(@)[?like(Key, ['gigabytes_*', 'snapshots_*', 'volumes_*']) && Value != `-1`]
    note: it has limits for single volume types, which an import does not read
  code: *quota

openstack_compute_flavor_access_v2:
  list:
    each: {call: /flavors, with: {is_public: false}, items: "flavors[].id"}
    call: /flavors/{flavor}/os-flavor-access
    with: {flavor: "{_each}"}
    items: flavor_access
    absent: ["404"]
  only: tenant_id == _account
  id: "{flavor_id}/{tenant_id}"
  skip: *named
  code:
    file: flavors
    label: ["{flavor_id}"]
    links: {flavor_id: openstack_compute_flavor_v2.id}
