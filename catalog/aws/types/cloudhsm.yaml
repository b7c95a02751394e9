aws_cloudhsm_v2_cluster:
  list: {call: cloudhsmv2:DescribeClusters, items: Clusters}
  id: "{ClusterId}"
  reads: [cloudhsmv2:DescribeClusters]
  tags: listed
  skip:
    - &deleted {when: "like(State, 'DELETE*')", because: it is deleted}
  cloudformation:
    type: AWS::CloudHSM::Cluster
    ref: "arn:{_partition}:cloudhsm:{_region}:{_account}:cluster/{ClusterId}"
    attributes: {ClusterId: "{ClusterId}", SecurityGroup: "{SecurityGroup}"}
    settings:
      - set: {SubnetIds: values(SubnetMapping)}
        ignore: [Certificates, Hsms, PreCoPassword, SourceBackupId]
        defaults: {NetworkType: IPV4}
    code: {label: ["{tags.Name}"], provides: [SecurityGroup]}
  settings:
    - when: "BackupRetentionPolicy.Value && BackupRetentionPolicy.Value != '90'"
      note: "the provider has no argument for keeping its backups for {BackupRetentionPolicy.Value} days"
  code: {file: encryption, label: ["{tags.Name}"], identifiers: [id], provides: [security_group_id], holds_data: true}

aws_cloudhsm_v2_hsm:
  parent: aws_cloudhsm_v2_cluster
  part: true
  list: {items: _parent.Hsms}
  id: "{HsmId}"
  reads: [cloudhsmv2:DescribeClusters]
  skip: [*deleted]
  marks: {service_interface: EniId}
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for an HSM
  settings:
    - {assigned: [ip_address], restated: [availability_zone]}
  code: {file: encryption, label: ["{_parent}_{subnet_id}"], first: [cluster_id]}
