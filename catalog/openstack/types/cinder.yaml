version: 2
service: block-storage
file: volumes

openstack_blockstorage_volume_v3:
  # At the provider's own microversion, the listing answers its reads.
  list: {call: /volumes/detail, with: {_microversion: "3.0"}}
  details:
    - {as: _snapshots, call: /snapshots, items: snapshots, shared: true, absent: ["403", "404"]}
    - {as: _backups, call: /backups/detail, items: backups, shared: true, absent: ["403", "404"]}
    - {as: _metadata, items: "without(metadata, ['attached_mode', 'readonly', 'src_backup_id'])"}
  skip:
    - {when: "like(status, ['deleting', 'error_deleting'])", because: it is being deleted}
    - when: has(metadata, ['cinder.csi.openstack.org/cluster', 'kubernetes.io/created-for/pv/name'])
      because: Kubernetes made it for a persistent volume claim
  marks: {multiattach: multiattach && id}
  owns:
    types: openstack_compute_volume_attach_v2
    ids: has(metadata, ['cinder.csi.openstack.org/cluster', 'kubernetes.io/created-for/pv/name']) && [id] || `[]`
    because: Kubernetes attaches the volume to the node that needs it
  managed: {forms: [openstack_blockstorage_volume_v1, openstack_blockstorage_volume_v2]}
  omit: [metadata]
  defaults: {availability_zone: nova, volume_type: __DEFAULT__}
  supply: {metadata: "{_metadata}", consistency_group_id: "{consistencygroup_id}"}
  cases:
    # A copy inherits the image's metadata, and provider 3 then reads the image as a second source.
    - {when: snapshot_id || source_volid, misread: {image_id: null}}
    - when: volume_image_metadata.image_id && !snapshot_id && !source_volid
      supply: {image_id: "{volume_image_metadata.image_id}"}
      moved: {arguments: [image_id], because: Only a new volume is filled from the image.}
      to_change: {image_id: Removing it here may replace the volume.}
    - when: _metadata && (attachments || has(metadata, ['attached_mode', 'readonly']))
      moved: {arguments: [metadata.attached_mode, metadata.readonly], because: Cinder sets these.}
      to_change: {metadata.attached_mode: &attaching "They change when the volume is attached, so do not remove one here.", metadata.readonly: *attaching}
    - when: _metadata && metadata.src_backup_id
      moved: {arguments: [metadata.src_backup_id], because: Cinder sets this.}
      to_change: {metadata.src_backup_id: "It names the backup that was restored, so do not remove it here."}
    - {when: "like(metadata.readonly, ['True', 'true'])", note: "it is read-only, which the provider cannot set"}
    - when: bootable == 'true' && !snapshot_id && !source_volid && !(volume_image_metadata.image_id)
      note: it is marked as bootable, which the provider cannot do
    - {when: "pick(_snapshots, 'volume_id', id)", note: "it has snapshots, for which the provider has no resource type"}
    - {when: "pick(_backups, 'volume_id', id)", note: "it has backups, for which the provider has no resource type"}
  code:
    label: ["{name}", "{<openstack_compute_instance_v2}_root", "{description#3}"]
    words: [volume, vol]
    first: [name, description, size, volume_type]
    holds_data: true
    lookup: {with: {name: name}, gives: [id]}
