version: 2
service: image
file: images

openstack_images_image_v2:
  list:
    call: /images
    # The usual listing lacks hidden images, and other projects' community images.
    each: [usual, community, hidden]
    with:
      limit: 1000
      member_status: all
      visibility: "{_each == 'community' && 'community' || `null`}"
      os_hidden: "{_each == 'hidden' || `null`}"
      owner: "{_each == 'hidden' && _account || `null`}"
  details:
    # An administrator's listing has every project's images, whoever they are shared with.
    - as: _membership
      when: owner != _account && visibility == 'shared'
      call: /images/{image}/members/{project}
      with: {image: "{id}", project: "{_account}"}
      items: status
      absent: ["404"]
    # So has the data source's.
    - as: _namesakes
      when: _membership && name && contains(_roles, 'admin')
      call: /images
      with: {name: "{name}", visibility: shared, member_status: all, status: active}
      items: images[].id
  only: >-
    owner == _account && _each != 'community'
    || owner != _account && (like(visibility, ['public', 'community']) || _membership)
  skip:
    # The data source finds only active images that are not hidden.
    - {when: "!like(status, ['active', 'deactivated']) && (owner == _account || visibility != 'shared')", because: "it has no data, since its status is {status}"}
    - {when: "owner != _account && status != 'active' && (visibility != 'shared' || _membership)", because: "another project owns it, and its status is {status}"}
    - when: owner != _account && like(visibility, ['public', 'community'])
      because: it is another project's {visibility} image
      lookup: &by_name
        type: openstack_images_image_v2
        name: "{name}"
        with: {name: "{name}", visibility: "{visibility}"}
        unique: "{name}/{visibility}/{status}/{os_hidden == `true`}"
        gives: {id: "{id}", name: "{name}"}
    - {when: "_namesakes[1]", because: another project shares it}
    - when: _membership
      because: another project shares it
      lookup: {<<: *by_name, with: {name: "{name}", visibility: shared, member_status: all}}
    - when: owner == _account && (like(image_type, ['snapshot', 'backup']) || block_device_mapping) && status == 'active' && !os_hidden
      unless: named
      because: &snapshot it is a server's snapshot or backup, which is data; --resources openstack_images_image_v2 imports it
      lookup: *by_name
    - {when: "owner == _account && (like(image_type, ['snapshot', 'backup']) || block_device_mapping)", unless: named, because: *snapshot}
  # Provider 3 reads the image's own id into image_id.
  omit: [image_*, properties]
  supply:
    properties: "{without(_state.properties, ['direct_url', 'os_glance_*', 'os_hash_*', 'os_hidden', 'stores'])}"
  unreadable: [local_file_path]
  comment:
    local_file_path: "Only a rebuild needs the image's data. `openstack image save` writes it to a file."
  cases:
    - when: stores && without(_state.properties, ['direct_url', 'os_glance_*', 'os_hash_*', 'os_hidden', 'stores'])
      moved: {arguments: [properties.stores], because: Glance sets this.}
      to_change: {properties.stores: "It says where the data is kept, so do not remove it here."}
    - {when: os_hidden && !(_state.hidden), note: "it is hidden, which only a later provider can express"}
    - {when: status == 'deactivated', note: "it is deactivated, which the provider cannot express"}
  code:
    words: [image]
    first: [name, disk_format, container_format, visibility]
    holds_data: true
    lookup: {with: {name: name, visibility: visibility}, gives: [id, name]}

openstack_images_image_access_v2:
  part_of: openstack_images_image_v2
  list: {when: _parent.visibility == 'shared', call: "/images/{image}/members", with: {image: "{_parent.id}"}}
  id: "{image_id}/{member_id}"
  tags: parents
  # The other project decides that.
  omit: [status]
  code: {label: ["{_parent}"], first: [image_id, member_id]}

openstack_images_image_access_accept_v2:
  companion_of: openstack_images_image_v2
  list: {when: "like(_parent._membership, ['accepted', 'rejected'])", items: "[_parent]"}
  id: "{id}/{_account}"
  tags: parents
  keep: [member_id]
  code: {label: ["{image_id}"], first: [image_id, member_id]}
