# Types that are not written. One that is replaced `by` others stands for those in --resources; the rest are unsupported.
openstack_blockstorage_volume_v1: {service: cinder, by: [openstack_blockstorage_volume_v3], reason: version 3 of the provider has dropped it}
openstack_blockstorage_volume_v2: {service: cinder, by: [openstack_blockstorage_volume_v3], reason: version 3 of the provider has dropped it}
