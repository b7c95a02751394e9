# Terraformer's groups, for --resources and --excludes. Each type has an entry, or is in not_written.yaml.
blockstorage: [openstack_blockstorage_volume_v1, openstack_blockstorage_volume_v2, openstack_blockstorage_volume_v3]
compute: [openstack_compute_instance_v2, openstack_compute_volume_attach_v2]
networking: [openstack_networking_secgroup_rule_v2, openstack_networking_secgroup_v2]
