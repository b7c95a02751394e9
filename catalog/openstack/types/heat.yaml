version: 2
service: orchestration
file: compute

# No stack is imported. Each is listed for what it owns, and a nested stack is an item of its own.
openstack_orchestration_stack_v1:
  list: {call: /stacks, with: {tenant: "{_account}", show_nested: true, show_hidden: true}}
  details:
    - as: _resources
      when: &own (project || _account) == _account
      call: /stacks/{name}/{id}/resources
      with: &stack {name: "{stack_name}", id: "{id}"}
      items: "resources[?physical_resource_id].{name: resource_name, id: physical_resource_id, type: resource_type, status: resource_status}"
    # Heat only checks a resource that has an external_id. So does `stack check`, and only the template tells them apart.
    - as: _external
      when: like(_resources[].status, 'CHECK_*')
      call: /stacks/{name}/{id}/template
      with: *stack
      items: entries(pairs(resources)[?Value.external_id], 'Key', 'Key')
    - {as: _made, items: "merge_each(_resources, {external: _external})[?!has(external, name)]"}
    - {as: _servers, items: "entries(_made[?like(type, ['*Server', '*::Instance'])], 'id', 'name')"}
    # Heat's ids for these are ROUTER:subnet_id=SUBNET or ROUTER:port_id=PORT, and ROUTER:DESTINATION:NEXT_HOP.
    - {as: _interfaces, items: "entries(_made[?like(id, '*:*_id=*')], 'id', 'name')"}
    - {as: _routes, items: "entries(_made[?like(type, '*ExtraRoute')], 'id', 'name')"}
    - {as: _routers, when: _routes, call: "network:/routers", with: &project {project_id: "{_account}"}, items: routers, shared: true}
    # A server's own ports and volumes are no resources of the stack.
    - {as: _ports, when: _servers || _interfaces, call: "network:/ports", with: *project, items: ports, shared: true}
    - {as: _instances, when: _servers, call: "compute:/servers/detail", items: servers, shared: true}
  only: *own
  skip: {when: "`true`", because: "Heat manages what it holds, and its parameters may be secret"}
  owns:
    # An attachment has its volume's id, and a set of routes its router's.
    - types:
        - openstack_blockstorage_volume_v3
        - openstack_compute_instance_v2
        - openstack_compute_servergroup_v2
        - openstack_dns_*
        - openstack_images_image_v2
        - openstack_keymanager_*
        - openstack_lb_*
        - openstack_networking_*
      ids: _made[?!like(type, ['*VolumeAttachment', '*ExtraRouteSet'])].id
      because: &owned the Heat stack {stack_name} owns it
    - {types: openstack_compute_volume_attach_v2, ids: "_made[?like(type, '*VolumeAttachment')].id", because: *owned}
    - {types: openstack_compute_keypair_v2, ids: "_made[?like(type, '*KeyPair')].id", because: *owned}
    - {types: openstack_objectstorage_container_v1, ids: "_made[?like(type, ['*Swift::Container', '*S3::Bucket'])].id", because: *owned}
    - types: openstack_networking_router_interface_v2
      ids: >-
        merge_each(_ports, {made: _interfaces})[?has(made, [join(':port_id=', [device_id, id]),
        join(':subnet_id=', [device_id, fixed_ips[0].subnet_id || ''])])].id
      because: *owned
    - types: openstack_networking_router_route_v2
      ids: >-
        merge_each(unwind(_routers, 'routes'), {made: _routes})[?has(made, join(':', [id, routes.destination, routes.nexthop]))]
        .join('-', [id, 'route', routes.destination, routes.nexthop])
      because: *owned
    - types: openstack_networking_port_v2
      ids: >-
        merge_each(_ports, {servers: _servers})[?has(servers, device_id)]
        | [?starts_with(name, join('', [pick(pairs(servers), 'Key', device_id).Value, '-port-']))].id
      because: *owned
    - types: openstack_blockstorage_volume_v3
      ids: >-
        merge_each(_instances, {servers: _servers})[?has(servers, id)]."os-extended-volumes:volumes_attached"[]
        | [?delete_on_termination].id
      because: *owned
