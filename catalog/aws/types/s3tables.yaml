version: 2
service: s3tables
file: storage

aws_s3tables_table_bucket:
  list: {call: ListTableBuckets, items: tableBuckets}
  id: "{arn}"
  reads: [GetTableBucket, GetTableBucketEncryption, GetTableBucketMaintenanceConfiguration, ListTagsForResource]
  skip: {when: type == 'aws', because: AWS manages it}
  cloudformation:
    type: AWS::S3Tables::TableBucket
    details:
      - as: EncryptionConfiguration
        call: GetTableBucketEncryption
        with: {tableBucketARN: "{arn}"}
        items: encryptionConfiguration
        absent: [NotFoundException]
      - as: _Removal
        call: GetTableBucketMaintenanceConfiguration
        with: {tableBucketARN: "{arn}"}
        items: configuration.icebergUnreferencedFileRemoval
      - {as: Tags, call: ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    takes: [name, EncryptionConfiguration, Tags]
    rename: {name: TableBucketName}
    set:
      UnreferencedFileRemoval: >-
        _Removal.{Status: status == 'enabled' && 'Enabled' || 'Disabled', NoncurrentDays: settings.icebergUnreferencedFileRemoval.nonCurrentDays,
        UnreferencedDays: settings.icebergUnreferencedFileRemoval.unreferencedDays}
    defaults:
      EncryptionConfiguration: {SSEAlgorithm: AES256}
      UnreferencedFileRemoval: {Status: Enabled, NoncurrentDays: 10, UnreferencedDays: 3}
  defaults:
    encryption_configuration: {sse_algorithm: AES256}
    force_destroy: false
    maintenance_configuration:
      iceberg_unreferenced_file_removal: {status: enabled, settings: {non_current_days: 10, unreferenced_days: 3}}
  code: {subpaths: true, holds_data: true}

aws_s3tables_table_bucket_policy:
  part_of: aws_s3tables_table_bucket
  list: {call: GetTableBucketPolicy, with: &table_bucket {tableBucketARN: "{_parent.arn}"}, absent: [NotFoundException]}
  only: resourcePolicy
  reads: [GetTableBucketPolicy]
  managed: {id: "{table_bucket_arn}"}
  cloudformation:
    type: AWS::S3Tables::TableBucketPolicy
    set: {TableBucketARN: _parent.arn}
  code: {first: [table_bucket_arn]}

aws_s3tables_namespace:
  part_of: aws_s3tables_table_bucket
  list: {call: ListNamespaces, with: *table_bucket, items: namespaces}
  id: "{_parent.arn};{namespace[0]}"
  reads: [GetNamespace]
  managed: {id: "{table_bucket_arn};{namespace}"}
  cloudformation:
    type: AWS::S3Tables::Namespace
    name: Namespace
    ref: "{_parent.arn}|{namespace[0]}"
    takes: [namespace]
    set: {TableBucketARN: _parent.arn}
  code: {label: ["{namespace}"]}

aws_s3tables_table:
  part_of: aws_s3tables_namespace
  list: {call: ListTables, with: {tableBucketARN: "{_parent._parent.arn}", namespace: "{_parent.namespace[0]}"}, items: tables}
  id: "{_parent._parent.arn};{namespace[0]};{name}"
  reads: [GetTable, GetTableEncryption, GetTableMaintenanceConfiguration, ListTagsForResource]
  tags: read
  known_as: tableARN
  skip: {when: type == 'aws', because: "{managedByService || 'AWS'} manages it"}
  managed: {id: &table "{table_bucket_arn};{namespace};{name}"}
  cloudformation:
    type: AWS::S3Tables::Table
    ref: "{tableARN}"
    details:
      - as: _Maintenance
        call: GetTableMaintenanceConfiguration
        with: {tableBucketARN: "{_parent._parent.arn}", namespace: "{namespace[0]}", name: "{name}"}
        items: configuration
      - {as: Tags, call: ListTagsForResource, with: {resourceArn: "{tableARN}"}, items: tags}
    takes: [name, namespace, Tags]
    rename: {name: TableName}
    set:
      Compaction: "_Maintenance.icebergCompaction.{Status: status, TargetFileSizeMB: settings.icebergCompaction.targetFileSizeMB}"
      OpenTableFormat: "'ICEBERG'"
      SnapshotManagement: >-
        _Maintenance.icebergSnapshotManagement.{Status: status, MaxSnapshotAgeHours: settings.icebergSnapshotManagement.maxSnapshotAgeHours,
        MinSnapshotsToKeep: settings.icebergSnapshotManagement.minSnapshotsToKeep}
      TableBucketARN: _parent._parent.arn
      WithoutMetadata: "'Yes'"
    defaults:
      Compaction: {Status: enabled, TargetFileSizeMB: 512}
      SnapshotManagement: {Status: enabled, MaxSnapshotAgeHours: 120, MinSnapshotsToKeep: 1}
    cases:
      - &columns {note: "its columns are left out, because they are in the table's own files"}
      - {drift_only: true, omit: [WithoutMetadata]}
  defaults:
    encryption_configuration: {sse_algorithm: AES256}
    maintenance_configuration:
      iceberg_compaction: {status: enabled, settings: {target_file_size_mb: 512}}
      iceberg_snapshot_management: {status: enabled, settings: {max_snapshot_age_hours: 120, min_snapshots_to_keep: 1}}
  cases: *columns
  code:
    first: [name, namespace, table_bucket_arn]
    links: {namespace: _parent.namespace}
    # A template cannot refer to a namespace's name.
    waits: {for: aws_s3tables_namespace, via: [aws_s3tables_table_bucket], because: Its namespace must exist first.}
    holds_data: true

aws_s3tables_table_policy:
  part_of: aws_s3tables_table
  list:
    call: GetTablePolicy
    with: {tableBucketARN: "{_parent._parent._parent.arn}", namespace: "{_parent.namespace[0]}", name: "{_parent.name}"}
    absent: [NotFoundException]
  only: resourcePolicy
  id: "{_parent._parent._parent.arn};{_parent.namespace[0]};{_parent.name}"
  reads: [GetTablePolicy]
  managed: {id: *table}
  cloudformation:
    type: AWS::S3Tables::TablePolicy
    ref: "{_parent.tableARN}"
    set: {TableARN: _parent.tableARN}
  code:
    label: ["{_parent}"]
    first: [name, namespace, table_bucket_arn]
    links: {name: _parent.name, namespace: _parent.namespace}
