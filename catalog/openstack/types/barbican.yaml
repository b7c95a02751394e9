version: 2
service: key-manager
file: keys

openstack_keymanager_secret_v1:
  list: {call: /secrets, with: &long_pages {limit: 100}}
  id: "{split(secret_ref, '/')[-1]}"
  known_as: secret_ref
  tags: read
  # There is no lookup, since the data source puts the payload in the state.
  skip: {when: "`true`", secret: true, because: reading it fetches its payload; --with-secrets imports it}
  defaults: {bit_length: 0, secret_type: opaque}
  supply: {metadata: "{_state.all_metadata}"}
  cases:
    - &open {when: "_state.acl[0].read[0].project_access && !(_state.acl[0].read[0].users)", omit: [acl]}
    - &private {when: "_state.acl[0].read[0].project_access == `false`", keep: [acl.read.project_access]}
    # Provider 3 reads every payload but a text in base64, and provider 1.31 reads none so.
    - when: content_types && !like(content_types.default, 'text/*')
      moved: {arguments: [payload], because: Each version of the provider reads this in another encoding.}
      to_change: {payload: Removing it here may replace the secret.}
    - when: content_types && !like(content_types.default, 'text/*') && (!(_state.payload) || is_base64(_state.payload))
      supply: {payload_content_encoding: base64}
    # Provider 1.31 cannot read binary data.
    - {when: content_types && !(_state.payload), unreadable: [payload]}
    - {when: "!content_types", note: "it has no payload yet, and the provider cannot make a secret without one"}
  code:
    words: [secret]
    first: [name, secret_type, payload, payload_content_type, payload_content_encoding]
    identifiers: [secret_ref]
    holds_data: true

openstack_keymanager_container_v1:
  list: {call: /containers, with: *long_pages}
  id: "{split(container_ref, '/')[-1]}"
  known_as: container_ref
  skip:
    when: "`true`"
    secret: true
    because: it is made of secrets; --with-secrets imports it
    lookup: {type: openstack_keymanager_container_v1, name: "{name}", with: {name: "{name}"}, unique: "{name}", gives: {container_ref: "{container_ref}"}}
  cases: [*open, *private]
  code:
    words: [container]
    first: [name, type]
    identifiers: [container_ref]
    lookup: {with: {name: name}, gives: [container_ref]}

openstack_keymanager_order_v1:
  list: {call: /orders, with: *long_pages}
  details:
    as: _pair
    when: container_ref
    call: /containers/{container}
    with: {container: "{split(container_ref, '/')[-1]}"}
    items: secret_refs[].secret_ref
    absent: ["403", "404"]
  id: "{split(order_ref, '/')[-1]}"
  known_as: "[secret_ref, container_ref]"
  skip:
    - {when: "status != 'ACTIVE'", because: "it has made nothing, since its status is {status}"}
    - {when: "`true`", secret: true, because: it makes a secret; --with-secrets imports it}
  owns:
    types: [openstack_keymanager_secret_v1, openstack_keymanager_container_v1]
    ids: "[secret_ref, container_ref, _pair][]"
    because: the Barbican order {split(order_ref, '/')[-1]} made it
  comment: {type: "A rebuild makes a new key, which cannot open what this one has encrypted."}
  code:
    label: ["{meta.name}", "{meta.algorithm}_{type}"]
    identifiers: {secret_ref: provided, container_ref: provided}
    holds_data: true
