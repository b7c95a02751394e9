# Types that are not written. One that is replaced `by` others stands for those in --resources; the rest are unsupported.
openstack_blockstorage_volume_v1: {service: cinder, by: [openstack_blockstorage_volume_v3], reason: version 3 of the provider has dropped it}
openstack_blockstorage_volume_v2: {service: cinder, by: [openstack_blockstorage_volume_v3], reason: version 3 of the provider has dropped it}
openstack_compute_floatingip_v2: {service: nova, by: [openstack_networking_floatingip_v2], reason: "version 3 of the provider has dropped it"}
openstack_compute_floatingip_associate_v2: {service: nova, by: [openstack_networking_floatingip_v2], reason: "version 3 of the provider has dropped it"}
openstack_compute_secgroup_v2: {service: nova, by: [openstack_networking_secgroup_v2, openstack_networking_secgroup_rule_v2], reason: "version 3 of the provider has dropped it"}
openstack_compute_interface_attach_v2: {service: nova, by: [openstack_compute_instance_v2], reason: "a server's interfaces are its network blocks"}
openstack_networking_floatingip_associate_v2: {service: neutron, by: [openstack_networking_floatingip_v2], reason: "a floating IP names its own port"}
openstack_networking_port_secgroup_associate_v2: {service: neutron, by: [openstack_networking_port_v2], reason: "a port names its own security groups"}
openstack_networking_trunk_v2: {service: neutron, reason: no version of the provider can import it}
openstack_vpnaas_endpoint_group_v2: {service: neutron, reason: "it is not covered yet, since the tests' cloud has no VPN service"}
openstack_vpnaas_ike_policy_v2: {service: neutron, reason: "it is not covered yet, since the tests' cloud has no VPN service"}
openstack_vpnaas_ipsec_policy_v2: {service: neutron, reason: "it is not covered yet, since the tests' cloud has no VPN service"}
openstack_vpnaas_service_v2: {service: neutron, reason: "it is not covered yet, since the tests' cloud has no VPN service"}
openstack_vpnaas_site_connection_v2: {service: neutron, reason: "it is not covered yet, since the tests' cloud has no VPN service"}
openstack_blockstorage_qos_association_v3: {service: cinder, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_blockstorage_qos_v3: {service: cinder, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_blockstorage_quotaset_v2: {service: cinder, by: [openstack_blockstorage_quotaset_v3], reason: version 3 of the provider has dropped it}
openstack_blockstorage_volume_attach_v2: {service: cinder, reason: version 3 of the provider has dropped it}
openstack_blockstorage_volume_attach_v3: {service: cinder, reason: the provider cannot import it}
openstack_blockstorage_volume_type_access_v3: {service: cinder, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_blockstorage_volume_type_v3: {service: cinder, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_containerinfra_cluster_v1: {service: magnum, reason: unclick does not read Magnum}
openstack_containerinfra_clustertemplate_v1: {service: magnum, reason: unclick does not read Magnum}
openstack_containerinfra_nodegroup_v1: {service: magnum, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_db_configuration_v1: {service: trove, reason: unclick does not read Trove}
openstack_db_database_v1: {service: trove, reason: unclick does not read Trove}
openstack_db_instance_v1: {service: trove, reason: unclick does not read Trove}
openstack_db_user_v1: {service: trove, reason: unclick does not read Trove}
openstack_dns_quota_v2: {service: designate, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_dns_transfer_accept_v2: {service: designate, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_dns_transfer_request_v2: {service: designate, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_dns_zone_share_v2: {service: designate, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_identity_ec2_credential_v3: {service: keystone, reason: listing it hands out its secret}
openstack_identity_inherit_role_assignment_v3: {service: keystone, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_identity_limit_v3: {service: keystone, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_identity_registered_limit_v3: {service: keystone, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_identity_user_membership_v3: {service: keystone, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_lb_flavor_v2: {service: octavia, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_lb_flavorprofile_v2: {service: octavia, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_lb_member_v1: {service: octavia, reason: "Neutron no longer has this API, and version 3 of the provider has dropped it"}
openstack_lb_members_v2: {service: octavia, by: [openstack_lb_member_v2], reason: each member is written as a resource of its own}
openstack_lb_monitor_v1: {service: octavia, reason: "Neutron no longer has this API, and version 3 of the provider has dropped it"}
openstack_lb_pool_v1: {service: octavia, reason: "Neutron no longer has this API, and version 3 of the provider has dropped it"}
openstack_lb_quota_v2: {service: octavia, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_lb_vip_v1: {service: octavia, reason: "Neutron no longer has this API, and version 3 of the provider has dropped it"}
openstack_objectstorage_account_v1: {service: swift, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_objectstorage_object_v1: {service: swift, reason: "it is data, and the provider cannot import it"}
openstack_objectstorage_tempurl_v1: {service: swift, reason: Swift keeps no record of it}
openstack_sharedfilesystem_securityservice_v2: {service: manila, reason: unclick does not read Manila}
openstack_sharedfilesystem_share_access_v2: {service: manila, reason: unclick does not read Manila}
openstack_sharedfilesystem_share_v2: {service: manila, reason: unclick does not read Manila}
openstack_sharedfilesystem_sharenetwork_v2: {service: manila, reason: unclick does not read Manila}
openstack_bgpvpn_network_associate_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_bgpvpn_port_associate_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_bgpvpn_router_associate_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_bgpvpn_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_compute_aggregate_v2: {service: nova, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_fw_firewall_v1: {service: neutron, reason: version 3 of the provider has dropped it}
openstack_fw_group_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_fw_policy_v1: {service: neutron, reason: version 3 of the provider has dropped it}
openstack_fw_policy_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_fw_rule_v1: {service: neutron, reason: version 3 of the provider has dropped it}
openstack_fw_rule_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_networking_address_group_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_networking_bgp_peer_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_networking_bgp_speaker_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_networking_portforwarding_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_networking_router_routes_v2: {service: neutron, by: [openstack_networking_router_route_v2], reason: each route is written as a resource of its own}
openstack_networking_segment_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
openstack_taas_tap_mirror_v2: {service: neutron, reason: "provider 1.31 lacks it, so it could not be tested"}
