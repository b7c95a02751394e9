version: 2
service: compute
file: compute

openstack_compute_instance_v2:
  list: {call: /servers/detail, with: {_microversion: "2.100"}}
  only: tenant_id == _account
  skip:
    - {when: "like(status, ['DELETED', 'SOFT_DELETED'])", because: it is deleted}
    - {when: "status == 'ERROR' && !\"OS-SRV-USG:launched_at\"", because: Nova failed to build it}
    - {when: "like(name, 'amphora-*-*-*-*-*')", because: Octavia made it for a load balancer}
  details:
    - {as: _ports, call: "network:/ports", with: {device_id: "{id}"}, items: "ports[?like(device_owner, 'compute:*')]"}
    # Only the order of the members of `addresses` tells the order of the interfaces.
    - {as: _text, when: "_ports[1]", call: "/servers/{id}", with: {id: "{id}", _microversion: "2.1", _as_text: true}, items: "@"}
    - {as: _ports, items: "sort_by(merge_each(_ports, {text: _text || ''}), &length(split(text, mac_address)[0]))"}
    - {as: _own_networks, call: "network:/networks", with: {project_id: "{_account}"}, shared: true, items: "networks[].id"}
    - as: _open_networks
      when: _ports[?port_security_enabled == `false`]
      call: "network:/networks"
      shared: true
      items: networks[?port_security_enabled == `false`].id
    # Neutron does not record who made a port. Nova's are younger than the server, and have no setting of their own.
    - as: _plain
      items: >-
        merge_each(_ports, {server_created: created, open: _open_networks || `[]`, networks: join(' ', _ports[].network_id)})[?
        !(name || description || tags || allowed_address_pairs || extra_dhcp_opts || qos_policy_id || trunk_details)
        && !is_before(created_at, server_created) && admin_state_up && ("binding:vnic_type" || 'normal') == 'normal'
        && length(split(networks, network_id)) == `2` && fixed_ips && length(fixed_ips[?contains(ip_address, '.')]) < `2`
        && (port_security_enabled == `false`) == contains(open, network_id) && (security_groups || !port_security_enabled)]
    - {as: _groups, items: "sort(_plain[?security_groups] | [0].security_groups || `[]`)"}
    - {as: _made, items: "merge_each(_plain, {groups: _groups})[?!security_groups || sort(security_groups) == groups].id"}
    - {as: _given, items: "merge_each(_ports, {made: _made})[?!contains(made, id)].id"}
    # Only a network's owner may ask for an address.
    - as: _networks
      items: >-
        map(&(contains(made, id) && {uuid: network_id, fixed_ip_v4: contains(own, network_id) &&
        (fixed_ips[?contains(ip_address, '.')] | [0].ip_address) || `null`} || {port: id}),
        merge_each(_ports, {made: _made, own: _own_networks || `[]`}))
    - as: _group_names
      when: _groups
      call: "network:/security-groups"
      with: {project_id: "{_account}"}
      shared: true
      items: "join('', map(&join('', ['<', name, '>']), security_groups))"
    - as: _has_namesake_group
      when: _groups
      items: "merge_each(security_groups, {all: _group_names})[?length(split(all, join('', ['<', name, '>']))) > `2`]"
    - {as: _image, when: image.id, call: "image:/images/{id}", with: {id: "{image.id}"}, shared: true, absent: ["403", "404"], items: "{owner: owner}"}
    - as: _attachments
      when: "!image && \"os-extended-volumes:volumes_attached\"[1]"
      call: /servers/{id}/os-volume_attachments
      with: {id: "{id}"}
      items: volumeAttachments[?device]
    - as: _root
      when: "!image"
      items: >-
        pick(_attachments, 'device', "OS-EXT-SRV-ATTR:root_device_name").volumeId
        || pick(_attachments, 'device', '/dev/vda').volumeId || pick(_attachments, 'device', '/dev/sda').volumeId
        || "os-extended-volumes:volumes_attached"[0].id
    # An attachment cannot say that its volume is deleted with the server, so such a volume is written here too.
    - as: _disks
      items: >-
        merge_each("os-extended-volumes:volumes_attached", {root: _root})[?id == root || delete_on_termination].{uuid: id,
        source_type: 'volume', destination_type: 'volume', boot_index: id != root && `-1` || `null`,
        delete_on_termination: delete_on_termination || `false`} | [[?!boot_index], [?boot_index]][]
    - as: _image_disk
      when: image.id
      items: "[{uuid: image.id, source_type: 'image', destination_type: 'local', delete_on_termination: `true`}]"
    - as: _server_groups
      when: scheduler_hints == `null`
      call: /os-server-groups
      shared: true
      absent: ["403"]
      items: "unwind(server_groups, 'members')"
    - as: _other_hints
      items: >-
        entries(pairs(without(scheduler_hints, ['_nova*', 'group', 'different_host', 'same_host', 'target_cell', 'query']))[].{name: Key,
        value: to_string(to_array(Value)[0])}, 'name', 'value')
    - as: _hints
      items: >-
        [without({group: scheduler_hints.group[0] || pick(_server_groups, 'members', id).id, different_host: scheduler_hints.different_host,
        same_host: scheduler_hints.same_host, target_cell: scheduler_hints.target_cell[0], additional_properties: _other_hints || `null`}, `[]`)][?@]
    - {as: _user_data, items: "decoded(\"OS-EXT-SRV-ATTR:user_data\")"}
  marks: {given_to_server: _given}
  cannot_read:
    "*Invalid power_state*": the provider cannot read a server whose status is {status}; import it when it runs or is shut off
    "*More than one network found*": >-
      the provider finds a server's networks by name, and this user sees two of one name. Rename either, or use a member's login,
      since an administrator sees every project's networks
    "*At least one of network.uuid*": the provider finds a server's networks by name, and one of them has none; give it a name
    "*Error reading*Resource not found*": its flavour is deleted or hidden, and version 1 of the provider then cannot read a server; use version 3
  omit: [access_ip_v4, access_ip_v6, flavor_name, hypervisor_hostname, image_name]
  supply: {tags: "{tags}", scheduler_hints: "{_hints}"}
  misread: {network: "{_networks}"}
  cases:
    - {when: "!image", omit: [image_id], misread: {block_device: "{_disks}"}}
    - {when: image, misread: {image_id: "{image.id}"}}
    # The provider takes any bootable volume for the boot disk.
    - {when: "image && !_disks", misread: {block_device: null}}
    - {when: image && _disks, misread: {block_device: "{[_image_disk, _disks][]}"}}
    - when: _image && _image.owner != _account
      moved: {arguments: [image_id], because: A newer image of the same name must not rebuild the server.}
    - when: image && !_image
      note: its image is deleted or hidden, so a rebuild needs another
      moved: {arguments: [image_id], because: The image is gone. Naming another must not rebuild the running server.}
    - when: "!(_state.flavor_id)"
      supply: {flavor_name: "{flavor.original_name}"}
      note: its flavour is deleted or hidden, so a rebuild needs another
    - when: _ports[1]
      moved: {arguments: [network], because: An import reads the networks in any order.}
      to_change: {network: Removing it here replaces the server.}
    - when: "!_ports"
      note: it has no port, and a rebuilt one would join the project's network
    # Nova gives these groups to the ports that it makes, and reads back those of all ports, by name.
    - {when: "!_groups", omit: [security_groups]}
    - when: _groups && (_given || _has_namesake_group)
      misread: {security_groups: "{_groups}"}
    - {when: config_drive, supply: {config_drive: true}}
    # Before microversion 2.96 Nova does not say whether someone chose the zone. `nova` stands for no zone.
    - when: "!pinned_availability_zone && (contains(keys(@), 'pinned_availability_zone') || _state.availability_zone == 'nova')"
      omit: [availability_zone]
    # The provider encodes a text unless that could be base64 already.
    - when: "like(_user_data, ['* *', '*#*', '*:*', '*-*', '*.*'])"
      supply: {user_data: "{_user_data}"}
    - when: "\"OS-EXT-SRV-ATTR:user_data\" && !like(_user_data, ['* *', '*#*', '*:*', '*-*', '*.*'])"
      supply: {user_data: "{\"OS-EXT-SRV-ATTR:user_data\"}"}
    # Nothing can tell whether binary data holds a secret.
    - {when: "\"OS-EXT-SRV-ATTR:user_data\" && !_user_data", secret: [user_data]}
    - when: "!contains(keys(@), 'OS-EXT-SRV-ATTR:user_data')"
      hidden: Nova shows user data only to administrators, so a rebuilt server may lack it
      comment: {network: &hidden "Nova shows user data only to administrators, so a rebuilt server may lack it."}
    - {when: "!_ports && !contains(keys(@), 'OS-EXT-SRV-ATTR:user_data')", comment: {name: *hidden}}
    - when: scheduler_hints == `null`
      hidden: this Nova does not show scheduler hints, so a rebuilt server has none but its server group
    - when: scheduler_hints.query
      note: its scheduler hint `query` is not written
    - when: "like(status, ['ERROR', 'MIGRATING'])"
      omit: [power_state]
    - {when: status == 'ERROR', note: "its status is ERROR, and a rebuilt one would be running"}
    - {when: description && description != name, note: the provider cannot set its description}
    - {when: locked, note: "it is locked, which the provider cannot set, and Nova refuses edits until it is unlocked"}
    - {when: trusted_image_certificates, note: the provider cannot set its trusted image certificates}
  code:
    words: [server, instance, vm]
    first: [name, flavor_id, flavor_name, image_id, key_pair, security_groups, availability_zone]
    holds_data: true
    outputs: [access_ip_v4]
    links:
      flavor_id: openstack_compute_flavor_v2.id
      key_pair: openstack_compute_keypair_v2.name
      security_groups: openstack_networking_secgroup_v2.name
    waits:
      for: openstack_networking_subnet_v2
      via: [openstack_networking_network_v2]
      because: A server can join only a network that has a subnet.

openstack_compute_volume_attach_v2:
  part_of: openstack_compute_instance_v2
  list: {items: "merge_each(_parent.\"os-extended-volumes:volumes_attached\", {inline: _parent._disks[].uuid || `[]`})[?!contains(inline, id)]"}
  id: "{_parent.id}/{id}"
  tags: parents
  managed:
    forms:
      type: openstack_compute_instance_v2
      arguments: block_device
      id: "{id}/{_each.uuid}"
  # Nova picks the device, and most hypervisors ignore a wish.
  omit: [device]
  cases:
    when: has(_marks.multiattach, id)
    supply: {multiattach: true}
  code:
    file: volumes
    label: ["{volume_id}", "{instance_id}_{volume_id}"]
    first: [instance_id, volume_id]

openstack_compute_keypair_v2:
  list: {call: /os-keypairs, items: "keypairs[].keypair"}
  id: "{name}"
  # A rebuilt one is that of whoever applies the code.
  omit: [user_id]
  cases:
    when: type == 'x509'
    note: it is an X.509 certificate, and the provider makes only SSH keys
  code:
    words: [key, keypair]
    lookup: {with: {name: name}, gives: [name]}

openstack_compute_servergroup_v2:
  list: {call: /os-server-groups, items: server_groups}
  cases:
    when: rules.max_server_per_host && !(_state.rules)
    note: it allows {rules.max_server_per_host} servers on a host, which this version of the provider cannot set
  code: {words: [group]}

openstack_compute_flavor_v2:
  list: /flavors/detail
  skip:
    when: "`true`"
    unless: named
    because: the operator offers it; --resources openstack_compute_flavor_v2 imports it
    lookup: {type: openstack_compute_flavor_v2, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}"}}
  cases:
    - {when: "like(id, '*-*-*-*-*')", omit: [flavor_id]}
    - when: description && !(_state.description)
      note: this version of the provider cannot set its description
  code: {file: flavors, first: [name, vcpus, ram, disk]}
