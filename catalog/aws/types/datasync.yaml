aws_datasync_agent:
  list: {call: datasync:ListAgents, items: Agents}
  id: "{AgentArn}"
  reads: [datasync:DescribeAgent, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::Agent
    details:
      - {as: Link, call: datasync:DescribeAgent, with: {AgentArn: "{AgentArn}"}, items: PrivateLinkConfig}
      - {as: Tags, call: datasync:ListTagsForResource, with: {ResourceArn: "{AgentArn}"}, items: Tags}
    lift: [Link]
    settings:
      - {rename: {Name: AgentName}, ignore: [Platform, PrivateLinkEndpoint], unreadable: [ActivationKey]}
    code: {label: ["{AgentName}"]}
  settings:
    - unreadable: [activation_key]
  code: {file: storage}

aws_datasync_location_s3:
  list: {call: datasync:ListLocations, items: "Locations[?starts_with(LocationUri, 's3://')]"}
  id: "{LocationArn}"
  reads: [datasync:DescribeLocationS3, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::LocationS3
    noun: Location
    details:
      - {as: Location, call: datasync:DescribeLocationS3, with: &location {LocationArn: "{LocationArn}"}}
      - &tags {as: Tags, call: datasync:ListTagsForResource, with: {ResourceArn: "{LocationArn}"}, items: Tags}
    lift: [Location]
    settings:
      # Only the URI tells where it is.
      - &subdirectory
        set: {Subdirectory: "join('', ['/', join('/', split(LocationUri, '/')[3:])])"}
        defaults: {Subdirectory: /}
      - set: {S3BucketArn: "join('', ['arn:', _partition, ':s3:::', split(LocationUri, '/')[2]])"}
    code: {label: ["{tags.Name}", "{S3BucketArn}", "{S3BucketArn}_{Subdirectory}"]}
  settings:
    - defaults: {s3_storage_class: STANDARD}
  code:
    file: storage
    label: ["{tags.Name}", "{s3_bucket_arn}", "{s3_bucket_arn}_{subdirectory}"]
    first: [s3_bucket_arn, subdirectory]
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: DataSync checks that its role can list the bucket.

aws_datasync_location_efs:
  list: {call: datasync:ListLocations, items: "Locations[?starts_with(LocationUri, 'efs://')]"}
  id: "{LocationArn}"
  reads: [datasync:DescribeLocationEfs, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::LocationEFS
    noun: Location
    details: [{as: Location, call: datasync:DescribeLocationEfs, with: *location}, *tags]
    lift: [Location]
    settings:
      - *subdirectory
      - set:
          EfsFilesystemArn: >-
            join('', ['arn:', _partition, ':elasticfilesystem:', _region, ':', _account, ':file-system/', split(split(LocationUri, '/')[2], '.')[-1]])
        defaults: {InTransitEncryption: NONE}
    code: {label: ["{tags.Name}", "{EfsFilesystemArn}", "{EfsFilesystemArn}_{Subdirectory}"]}
  code:
    file: storage
    label: ["{tags.Name}", "{efs_file_system_arn}", "{efs_file_system_arn}_{subdirectory}"]
    first: [efs_file_system_arn, subdirectory]
    waits:
      - {for: aws_efs_mount_target, via: [aws_efs_file_system], because: DataSync needs a mount target in the subnet's zone.}

aws_datasync_location_nfs:
  list: {call: datasync:ListLocations, items: "Locations[?starts_with(LocationUri, 'nfs://')]"}
  id: "{LocationArn}"
  reads: [datasync:DescribeLocationNfs, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::LocationNFS
    noun: Location
    details: [{as: Location, call: datasync:DescribeLocationNfs, with: *location}, *tags]
    lift: [Location]
    settings:
      - &on_server
        set: {ServerHostname: "split(LocationUri, '/')[2]", Subdirectory: "join('', ['/', join('/', split(LocationUri, '/')[3:])])"}
        defaults: {MountOptions.Version: AUTOMATIC}
    code: &server_label {label: ["{tags.Name}", "{ServerHostname#1}_{Subdirectory}"]}
  settings:
    - &server {supply: {server_hostname: "{split(LocationUri, '/')[2]}"}, defaults: {mount_options: {version: AUTOMATIC}}}
  code: &server_code {file: storage, label: ["{tags.Name}", "{server_hostname#1}_{subdirectory}"], first: [server_hostname, subdirectory]}

aws_datasync_location_smb:
  list: {call: datasync:ListLocations, items: "Locations[?starts_with(LocationUri, 'smb://')]"}
  id: "{LocationArn}"
  reads: [datasync:DescribeLocationSmb, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::LocationSMB
    noun: Location
    details: [{as: Location, call: datasync:DescribeLocationSmb, with: *location}, *tags]
    lift: [Location]
    settings:
      - *on_server
      - defaults: {AuthenticationType: NTLM}
      - {when: "Location.AuthenticationType != 'KERBEROS' && !(Location.CustomSecretConfig)", unreadable: [Password]}
      - {when: Location.AuthenticationType == 'KERBEROS', unreadable: [KerberosKeytab, KerberosKrb5Conf]}
    code: *server_label
  settings:
    - *server
    - {unreadable: [password], resent_with: [domain, mount_options]}
  code: *server_code

aws_datasync_task:
  list: {call: datasync:ListTasks, items: Tasks}
  id: "{TaskArn}"
  reads: [datasync:DescribeTask, datasync:ListTagsForResource]
  cloudformation:
    type: AWS::DataSync::Task
    details:
      - {as: Task, call: datasync:DescribeTask, with: {TaskArn: "{TaskArn}"}}
      - {as: Tags, call: datasync:ListTagsForResource, with: {ResourceArn: "{TaskArn}"}, items: Tags}
    lift: [Task]
    settings:
      - ignore: [CurrentTaskExecutionArn, Error*, ScheduleDetails]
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
      - drift_only: true
        defaults:
          Options.Gid: INT_VALUE
          Options.LogLevel: "OFF"
          Options.PosixPermissions: PRESERVE
          Options.SecurityDescriptorCopyFlags: NONE
          Options.Uid: INT_VALUE
          Options.VerifyMode: POINT_IN_TIME_CONSISTENT
    code: {label: ["{Name}", "{SourceLocationArn}_to_{DestinationLocationArn}"]}
  settings:
    - defaults: {schedule.status: ENABLED, task_mode: BASIC}
  code:
    file: storage
    label: ["{name}", "{source_location_arn}_to_{destination_location_arn}"]
    first: [name, source_location_arn, destination_location_arn]
