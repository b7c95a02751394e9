version: 2
service: cloud9
file: compute

aws_cloud9_environment_ec2:
  list: {call: ListEnvironments, disabled: ["*: *does not have access to the*Cloud9*"]}
  details:
    - {as: Environment, call: DescribeEnvironments, items: "environments[0]"}
    - as: _Instance
      call: ec2:DescribeInstances
      with: {Filters: [{Name: "tag:aws:cloud9:environment", Values: ["{_value}"]}]}
      items: "Reservations[].Instances[] | [0]"
  arn: "{Environment.arn}"
  skip:
    - {when: Environment.type == 'ssh', because: "it connects to a server over SSH, which only the console can set up"}
    - {when: "like(Environment.lifecycle.status, ['DELET*', '*_FAILED'])", because: it failed or is being deleted}
    - {when: "Environment && split(Environment.arn, ':')[4] != _account", because: another account shares it with this one}
  cloudformation:
    details: ListTagsForResource
    lift: [Environment]
    attributes: {Arn: "{Environment.arn}"}
    set: {ImageId: "'amazonlinux-2023-x86_64'", InstanceType: _Instance.InstanceType, SubnetId: _Instance.SubnetId}
    omit: [lifecycle, type]
    note: &unread Cloud9 tells neither its image nor when it stops, so a rebuilt one would run Amazon Linux 2023 and not stop
    code: {identifiers: [id]}
  supply: {image_id: amazonlinux-2023-x86_64, instance_type: "{_Instance.InstanceType || 't3.small'}", subnet_id: "{_Instance.SubnetId}"}
  note: *unread
  cases: {when: "!_Instance", note: "its instance is gone, so its instance type is a guess"}
  code: {identifiers: [id], holds_data: true}

aws_cloud9_environment_membership:
  part_of: aws_cloud9_environment_ec2
  list:
    call: DescribeEnvironmentMemberships
    with: {environmentId: "{_parent._value}", permissions: [read-only, read-write]}
  id: "{_parent._value}#{userArn}"
  cloudformation: {cannot_write: CloudFormation has no type for a Cloud9 environment's members}
  code: {label: ["{_parent}_{user_arn}"], first: [environment_id, user_arn]}
