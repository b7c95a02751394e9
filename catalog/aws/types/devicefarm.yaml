aws_devicefarm_project:
  list: {if: _region == 'us-west-2', call: devicefarm:ListProjects, items: projects}
  id: "{arn}"
  reads: [devicefarm:GetProject, devicefarm:ListTagsForResource]
  cloudformation: &no_schema
    settings:
      - lacks: "only us-west-2 has Device Farm's types, and unclick has no schema for them"
  settings:
    - when: vpcConfig || environmentVariables || executionRoleArn
      note: the provider has no arguments for its VPC, environment variables and role
  code: {file: deployment, words: [project], holds_data: true}

aws_devicefarm_device_pool:
  parent: aws_devicefarm_project
  part: true
  list: {call: devicefarm:ListDevicePools, with: {arn: "{_parent.arn}", type: PRIVATE}, items: devicePools}
  id: "{arn}"
  reads: [devicefarm:GetDevicePool, devicefarm:ListTagsForResource]
  tags: read
  cloudformation: *no_schema
  code: {file: deployment, label: ["{_parent}_{name}"], first: [project_arn, name]}
