version: 2
service: object-store
file: storage

openstack_objectstorage_container_v1:
  # Without account_autocreate, Swift has no account for a project until an operator makes one.
  list: {call: /, items: "@", disabled: ["404"]}
  details:
    # The headers hold the keys for temporary URLs and for syncing. A member that starts with `_` is never stored.
    - {as: _headers, call: "HEAD /{container}", with: {container: "{name}"}, items: "@"}
    - as: metadata
      items: >-
        entries(pairs(without(_headers, 'x-container-meta-temp-url-key*'))[?starts_with(Key, 'x-container-meta-')]
        .{name: split(Key, 'x-container-meta-')[1], value: Value}, 'name', 'value')
  id: "{name}"
  skip: {when: name == 'volumebackups', because: Cinder keeps the backups of volumes in it}
  supply: {metadata: "{metadata}", container_sync_to: '{_headers."x-container-sync-to"}'}
  defaults: {storage_policy: Policy-0}
  cases:
    # Code that ignored the block would turn versioning off once the provider is upgraded.
    - when: _state.versioning[0]
      cannot_write: it keeps old versions, which provider 1.31 writes in a block that provider 3 refuses. Provider 3 imports it
    - when: like(_headers."x-versions-enabled", ['True', 'true']) && !(_state.versioning)
      note: it keeps old versions, which only a later provider can express
    # These are the names that Swift and Ceph give their default policies.
    - when: >-
        _provider == `1` && _headers."x-storage-policy"
        && !like(_headers."x-storage-policy", ['Policy-0', 'default-placement'])
      note: only a later provider can express its storage policy, {_headers."x-storage-policy"}
    - when: like(keys(_headers), 'x-container-meta-temp-url-key*')
      note: it has a key for temporary URLs, which is a secret and is not written. No apply removes it, and a rebuild lacks it
    - when: _headers."x-container-sync-key"
      note: it has a key for syncing, which is a secret and is not written. Set container_sync_key before an edit or a rebuild
    - when: _headers."x-container-sync-to"
      to_change: {container_sync_to: "Before any edit, remove it here and set container_sync_key, since provider 3 clears both."}
    # Swift shows the ACLs only to the roles that may change them.
    - when: >-
        !like(_roles, ['admin', '*ember*', '*perator*', 'ResellerAdmin'])
        && !has(_headers, ['x-container-read', 'x-container-write'])
      moved: {arguments: [container_read, container_write], because: Swift hides these from the role that imported the container.}
      hidden: Swift hides its ACLs from a reader, so the code ignores them and a rebuild may lack them
  code:
    words: [container]
    first: [name, container_read, container_write]
    holds_data: true
