version: 2
service: network
file: network

# These are listed only so that the report names each. not_written.yaml says why they are not written.
openstack_networking_trunk_v2:
  list: {call: /trunks, with: &own {project_id: "{_account}"}, absent: &optional ["403", "404"]}
  only: project_id == _account
  skip: {when: "`true`", because: no version of the provider can import a trunk}

openstack_vpnaas_service_v2:
  list: {call: /vpn/vpnservices, with: *own, absent: *optional}
  only: project_id == _account
  skip: {when: "`true`", because: "unclick does not cover VPNs, so this one is left out with its connections and policies"}

openstack_fw_group_v2:
  list: {call: /fwaas/firewall_groups, with: *own, absent: *optional}
  only: project_id == _account && name != 'default'
  skip: {when: "`true`", because: "unclick does not cover firewalls, so this one is left out with its policies and rules"}
