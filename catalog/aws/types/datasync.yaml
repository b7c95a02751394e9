version: 2
service: datasync
file: storage

aws_datasync_agent:
  list: ListAgents
  cloudformation:
    name: null
    details: [{call: DescribeAgent, items: PrivateLinkConfig}, ListTagsForResource]
    rename: {Name: AgentName}
    omit: [Platform, PrivateLinkEndpoint]
    unreadable: [ActivationKey]
    code: {label: ["{AgentName}"]}
  unreadable: [activation_key]

aws_datasync_location_s3:
  list: {call: ListLocations, items: "Locations[?starts_with(LocationUri, 's3://')]"}
  cloudformation:
    noun: Location
    details: [DescribeLocationS3, ListTagsForResource]
    cases:
      # Only the URI tells where it is.
      - &subdirectory
        set: {Subdirectory: "join('', ['/', join('/', split(LocationUri, '/')[3:])])"}
        defaults: {Subdirectory: /}
      - set: {S3BucketArn: "join('', ['arn:', _partition, ':s3:::', split(LocationUri, '/')[2]])"}
  defaults: {s3_storage_class: STANDARD}
  code:
    label: ["{tags.Name}", "{s3_bucket_arn}", "{s3_bucket_arn}_{subdirectory}"]
    first: [s3_bucket_arn, subdirectory]
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: DataSync checks that its role can list the bucket.

aws_datasync_location_efs:
  list: {call: ListLocations, items: "Locations[?starts_with(LocationUri, 'efs://')]"}
  cloudformation:
    noun: Location
    details: [{call: DescribeLocationEfs, items: "@"}, ListTagsForResource]
    cases:
      - *subdirectory
      - set:
          EfsFilesystemArn: >-
            join('', ['arn:', _partition, ':elasticfilesystem:', _region, ':', _account, ':file-system/', split(split(LocationUri, '/')[2], '.')[-1]])
        defaults: {InTransitEncryption: NONE}
    code: {label: ["{tags.Name}", "{EfsFilesystemArn}", "{EfsFilesystemArn}_{Subdirectory}"]}
  code:
    label: ["{tags.Name}", "{efs_file_system_arn}", "{efs_file_system_arn}_{subdirectory}"]
    first: [efs_file_system_arn, subdirectory]
    waits:
      - {for: aws_efs_mount_target, via: [aws_efs_file_system], because: DataSync needs a mount target in the subnet's zone.}

aws_datasync_location_nfs:
  list: {call: ListLocations, items: "Locations[?starts_with(LocationUri, 'nfs://')]"}
  cloudformation:
    noun: Location
    details: [DescribeLocationNfs, ListTagsForResource]
    cases:
      - &on_server
        set: {ServerHostname: "split(LocationUri, '/')[2]", Subdirectory: "join('', ['/', join('/', split(LocationUri, '/')[3:])])"}
        defaults: {MountOptions.Version: AUTOMATIC}
  cases:
    - &server {supply: {server_hostname: "{split(LocationUri, '/')[2]}"}, defaults: {mount_options: {version: AUTOMATIC}}}
  code: &server_code {label: ["{tags.Name}", "{server_hostname#1}_{subdirectory}"], first: [server_hostname, subdirectory]}

aws_datasync_location_smb:
  list: {call: ListLocations, items: "Locations[?starts_with(LocationUri, 'smb://')]"}
  cloudformation:
    noun: Location
    details: [{as: Location, call: DescribeLocationSmb}, ListTagsForResource]
    lift: [Location]
    cases:
      - *on_server
      - defaults: {AuthenticationType: NTLM}
      - {when: "Location.AuthenticationType != 'KERBEROS' && !(Location.CustomSecretConfig)", unreadable: [Password]}
      - {when: Location.AuthenticationType == 'KERBEROS', unreadable: [KerberosKeytab, KerberosKrb5Conf]}
  cases:
    - *server
    - {unreadable: [password], resent_with: [domain, mount_options]}
  code: *server_code

aws_datasync_task:
  list: ListTasks
  cloudformation:
    name: null
    details: [DescribeTask, ListTagsForResource]
    omit: [CurrentTaskExecutionArn, Error*, ScheduleDetails]
    defaults:
      Options.Atime: BEST_EFFORT
      Options.BytesPerSecond: -1
      Options.Mtime: PRESERVE
      Options.ObjectTags: PRESERVE
      Options.OverwriteMode: ALWAYS
      Options.PreserveDeletedFiles: PRESERVE
      Options.PreserveDevices: NONE
      Options.TaskQueueing: ENABLED
      Options.TransferMode: CHANGED
      Schedule.Status: ENABLED
      TaskMode: BASIC
    cases:
      only_for: drift
      defaults:
        Options.Gid: INT_VALUE
        Options.LogLevel: "OFF"
        Options.PosixPermissions: PRESERVE
        Options.SecurityDescriptorCopyFlags: NONE
        Options.Uid: INT_VALUE
        Options.VerifyMode: POINT_IN_TIME_CONSISTENT
  defaults: {schedule.status: ENABLED, task_mode: BASIC}
  code:
    label: ["{name}", "{source_location_arn}_to_{destination_location_arn}"]
    first: [name, source_location_arn, destination_location_arn]
