version: 2
service: network
file: network

openstack_networking_network_v2:
  list: /networks
  only: project_id == _account || shared || "router:external"
  skip:
    when: project_id != _account
    because: another project shares it
    lookup: {type: openstack_networking_network_v2, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {id: "{id}", name: "{name}"}}
  supply: {tags: "{tags}"}
