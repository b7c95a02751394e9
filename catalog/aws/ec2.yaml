aws_key_pair:
  list: {call: ec2:DescribeKeyPairs, with: {IncludePublicKey: true}, items: KeyPairs}
  id: "{KeyName}"
  tags: listed
  cloudformation: {type: AWS::EC2::KeyPair}
  settings:
    - supply: {public_key: "{trim(PublicKey)}"}
    - {when: "!PublicKey", unreadable: [public_key]}
  code:
    file: compute
    label: ["{key_name}"]
    words: [key, keypair]
    lookup: {by: {key_name: key_name}, gives: [key_name]}

aws_instance:
  list: {call: ec2:DescribeInstances, items: "Reservations[].Instances[]"}
  details:
    - {as: UserData, call: ec2:DescribeInstanceAttribute, with: {InstanceId: "{InstanceId}", Attribute: userData}, items: UserData.Value}
    - as: TypeCpus
      if: CpuOptions
      call: ec2:DescribeInstanceTypes
      shared: true
      with: {InstanceTypes: ["{InstanceType}"]}
      items: "InstanceTypes[0].VCpuInfo"
  id: "{InstanceId}"
  tags: listed
  known_as: "[PrivateIpAddress, PrivateDnsName, PublicIpAddress, PublicDnsName, NetworkInterfaces[].NetworkInterfaceId, BlockDeviceMappings[].Ebs.VolumeId][]"
  brings: {needs: [aws_volume_attachment, aws_eip, aws_network_interface]}
  skip:
    - {when: "like(State.Name, ['terminated', 'shutting-down'])", because: it is terminated}
    - when: "Tags[?Key == 'aws:autoscaling:groupName']"
      because: "the Auto Scaling group {Tags[?Key == 'aws:autoscaling:groupName'] | [0].Value} launched it"
    - {when: Operator.Managed, because: "{Operator.Principal} manages it"}
  marks:
    root_volume: "pick(BlockDeviceMappings, 'DeviceName', RootDeviceName).Ebs.VolumeId"
    launched_instance: "Tags[?like(Key, ['aws:autoscaling:*', 'aws:ec2:fleet-id', 'aws:ec2spot:*', 'aws:elasticmapreduce:*', 'aws:cloudformation:*', 'karpenter.sh/*'])] && InstanceId"
  cloudformation: {type: AWS::EC2::Instance}
  settings:
    - assigned: [private_ip, primary_network_interface, ipv6_addresses, placement_partition_number, root_block_device.tags_all]
      restated: [availability_zone, security_groups, placement_group_id, launch_template.name]
      elsewhere: {ebs_block_device: aws_ebs_volume}
      defaults:
        capacity_reservation_specification.capacity_reservation_preference: open
        disable_api_stop: false
        disable_api_termination: false
        ebs_optimized: false
        enable_primary_ipv6: false
        enclave_options.enabled: false
        instance_initiated_shutdown_behavior: stop
        ipv6_address_count: 0
        maintenance_options.auto_recovery: default
        metadata_options.instance_metadata_tags: disabled
        monitoring: false
        private_dns_name_options.enable_resource_name_dns_a_record: false
        private_dns_name_options.enable_resource_name_dns_aaaa_record: false
        private_dns_name_options.hostname_type: ip-name
        root_block_device.encrypted: false
        root_block_device.iops: 0
        root_block_device.throughput: 0
        tenancy: default
    # Other volume types take their speed from their size, and refuse the argument.
    - when: "!like(_state.root_block_device[0].volume_type, ['gp3', 'io1', 'io2'])"
      assigned: [root_block_device.iops]
    - when: _state.root_block_device[0].volume_type == 'gp3'
      defaults: {root_block_device.iops: 3000, root_block_device.throughput: 125}
    - when: "!TypeCpus || [CpuOptions.CoreCount, CpuOptions.ThreadsPerCore] == [TypeCpus.DefaultCores, TypeCpus.DefaultThreadsPerCore]"
      assigned: [cpu_options.core_count, cpu_options.threads_per_core]
    - when: UserData && !decoded(UserData)
      supply: {user_data_base64: "{UserData}"}
    - when: "State.Name == 'stopped'"
      note: it is stopped, and a rebuilt one would be running
  code:
    file: compute
    label: ["{tags.Name}", "{instance_type}"]
    words: [ec2]
    first: [ami, instance_type, subnet_id]
    provides: [primary_network_interface_id, public_ip, public_dns, private_dns, root_block_device.0.volume_id]
    links: {iam_instance_profile: aws_iam_instance_profile.name, key_name: aws_key_pair.key_name}
    waits:
      - for: aws_internet_gateway
        via: [aws_subnet, aws_vpc]
        if: {associate_public_ip_address: true}
        because: A public address needs the VPC's internet gateway.

aws_ebs_volume:
  list: {call: ec2:DescribeVolumes, items: Volumes}
  id: "{VolumeId}"
  tags: listed
  skip:
    - {when: "has(_marks.root_volume, VolumeId)", because: "the root disk of {Attachments[0].InstanceId}"}
    - when: "has(_marks.launched_instance, Attachments[?DeleteOnTermination].InstanceId)"
      because: "it came with {Attachments[0].InstanceId}"
    - {when: "like(State, ['deleted', 'deleting'])", because: it is deleted}
  cloudformation: {type: AWS::EC2::Volume}
  settings:
    - defaults: {encrypted: false, iops: 0, throughput: 0}
    - {when: "!like(VolumeType, ['gp3', 'io1', 'io2'])", assigned: [iops]}
    - {when: VolumeType == 'gp3', defaults: {iops: 3000, throughput: 125}}
  code: {file: compute, words: [ebs, vol], holds_data: true}

aws_volume_attachment:
  parent: aws_ebs_volume
  part: true
  list: {items: _parent.Attachments}
  id: "{Device}:{VolumeId}:{InstanceId}"
  skip:
    - {when: "has(_marks.launched_instance, InstanceId)", because: "{InstanceId} is not imported"}
  settings:
    - when: DeleteOnTermination
      note: the volume is deleted with its instance, which an attachment cannot say
  code: {file: compute, first: [volume_id, instance_id]}

aws_launch_template:
  list: {call: ec2:DescribeLaunchTemplates, items: LaunchTemplates}
  id: "{LaunchTemplateId}"
  tags: listed
  cloudformation: {type: AWS::EC2::LaunchTemplate}
  settings:
    - base64: [user_data]
      defaults: {default_version: "{LatestVersionNumber}"}
    - when: DefaultVersionNumber != LatestVersionNumber
      note: "the code holds its latest version, {LatestVersionNumber}, and not its default one, {DefaultVersionNumber}"
  code:
    file: compute
    words: [lt, launch]
    first: [name, description, image_id, instance_type]
    links: {iam_instance_profile.name: aws_iam_instance_profile.name, key_name: aws_key_pair.key_name}
