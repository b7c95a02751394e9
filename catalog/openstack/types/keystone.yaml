version: 2
service: identity
file: identity

# Projects, users and groups are those of the domain that the login's project is in.
openstack_identity_project_v3:
  global: true
  list: {call: /projects, with: &in_domain {domain_id: "{_domain}"}}
  skip: &named {unless: named, because: it is Keystone's and belongs to no one project}
  cases:
    - {when: parent_id == domain_id, omit: [parent_id]}
    - &immutable {when: options.immutable, note: "it is immutable, which the provider cannot express"}
  code:
    words: [project]
    first: [name, description, domain_id, parent_id]
    holds_data: true
    lookup: {with: {name: name, domain_id: domain_id}, gives: [id]}

openstack_identity_user_v3:
  global: true
  list: {call: /users, with: *in_domain}
  skip: *named
  unreadable: [password]
  cases:
    when: options.lock_password || options.ignore_user_inactivity
    note: it has the option lock_password or ignore_user_inactivity, which the provider cannot express
  code:
    words: [user]
    first: [name, description, domain_id]
    lookup: {with: {name: name, domain_id: domain_id}, gives: [id]}

openstack_identity_group_v3:
  global: true
  list: {call: /groups, with: *in_domain}
  details: {as: _users, call: "/groups/{group}/users", with: {group: "{id}"}, items: "users[].name"}
  skip: *named
  cases: {when: _users, note: "its members are not written: {join(', ', sort(_users))}"}
  code:
    words: [group]
    first: [name, description, domain_id]
    lookup: {with: {name: name, domain_id: domain_id}, gives: [id]}

openstack_identity_role_v3:
  global: true
  list:
    call: /roles
    each: [global, domain]
    with: {domain_id: "{_each == 'domain' && _domain || `null`}"}
  skip:
    - *named
    - when: "!domain_id && like(name, ['admin', 'manager', 'member', 'reader', 'service'])"
      because: Keystone makes it when it is installed
      lookup: {type: openstack_identity_role_v3, name: "{name}", with: {name: "{name}"}, gives: {id: "{id}"}}
  cases:
    - *immutable
    - {when: description, note: "it has a description, which the provider cannot express"}
  code:
    words: [role]
    lookup: {with: {name: name}, gives: [id]}

openstack_identity_role_assignment_v3:
  global: true
  list: {call: /role_assignments, with: {include_names: true}}
  only: (scope.project.domain.id || scope.domain.id) == _domain
  id: "{scope.domain.id || ''}/{scope.project.id || ''}/{group.id || ''}/{user.id || ''}/{role.id}"
  skip:
    - *named
    - {when: 'scope."OS-INHERIT:inherited_to"', because: "projects inherit it, which this type cannot express"}
  code:
    label: ["{user_id|group_id}_{role_id}", "{user_id|group_id}_{role_id}_{project_id|domain_id}"]
    first: [user_id, group_id, role_id, project_id, domain_id]

# The provider can read only those of the user who is signed in.
openstack_identity_application_credential_v3:
  global: true
  list: {call: "/users/{user}/application_credentials", with: {user: "{_user}"}}
  only: project_id == _account
  skip: {unless: named, because: it is a credential}
  cases: {note: "Keystone never shows its secret again, so a rebuild makes a new one"}
  code:
    words: [credential]

openstack_identity_service_v3:
  global: true
  list: /services
  skip: *named
  code: {words: [service], label: ["{name|type}", "{name}_{type}"], first: [name, type]}

openstack_identity_endpoint_v3:
  global: true
  list: /endpoints
  skip: *named
  keep: [interface]
  cases:
    - {when: enabled == `false`, note: "it is disabled, which the provider cannot express"}
    - {when: "!region_id", cannot_write: "it has no region, which the provider requires"}
    - {when: "_provider == `1` && contains(url, '%(')", cannot_write: "only a later provider takes a URL with %(project_id)s in it"}
  code:
    label: ["{service_id}_{interface}", "{service_id}_{interface}_{endpoint_region}"]
    first: [name, service_id, interface, endpoint_region, url]
