version: 2
service: cloudhsmv2
file: encryption

aws_cloudhsm_v2_cluster:
  list: DescribeClusters
  skip: &deleted {when: "like(State, 'DELETE*')", because: it is deleted}
  cloudformation:
    ref: "arn:{_partition}:cloudhsm:{_region}:{_account}:cluster/{ClusterId}"
    attributes: [ClusterId, SecurityGroup]
    set: {SubnetIds: values(SubnetMapping)}
    omit: [Certificates, Hsms, PreCoPassword, SourceBackupId]
    defaults: {NetworkType: IPV4}
    code: {identifiers: {SecurityGroup: provided}}
  cases:
    when: "BackupRetentionPolicy.Value && BackupRetentionPolicy.Value != '90'"
    note: "the provider has no argument for keeping its backups for {BackupRetentionPolicy.Value} days"
  code: {label: ["{tags.Name}"], identifiers: [id, {security_group_id: provided}], holds_data: true}

aws_cloudhsm_v2_hsm:
  part_of: aws_cloudhsm_v2_cluster
  list: {items: _parent.Hsms}
  id: "{HsmId}"
  skip: *deleted
  marks: {service_interface: EniId}
  cloudformation: {cannot_write: CloudFormation has no type for an HSM}
  omit: [ip_address, availability_zone]
  code: {label: ["{_parent}_{subnet_id}"], first: [cluster_id]}
