aws_eks_cluster:
  list: {call: eks:ListClusters, items: clusters}
  details:
    - {as: Cluster, call: eks:DescribeCluster, with: {name: "{_value}"}, items: cluster}
  id: "{_value}"
  reads: [eks:DescribeCluster]
  arn: "{Cluster.arn}"
  known_as: "[Cluster.endpoint, Cluster.identity.oidc.issuer, Cluster.resourcesVpcConfig.clusterSecurityGroupId]"
  skip:
    - {when: Cluster.status == 'DELETING', because: it is being deleted}
    - {when: Cluster.status == 'FAILED', because: its creation failed}
  marks: {eks_own_access: "Cluster.computeConfig.nodeRoleArn && join(' ', [_value, Cluster.computeConfig.nodeRoleArn])"}
  cloudformation:
    type: AWS::EKS::Cluster
    name: Name
    lift: [Cluster]
    attributes:
      Arn: "{Cluster.arn}"
      ClusterSecurityGroupId: "{Cluster.resourcesVpcConfig.clusterSecurityGroupId}"
      Endpoint: "{Cluster.endpoint}"
      OpenIdConnectIssuerUrl: "{Cluster.identity.oidc.issuer}"
    settings:
      - set: {Logging: "{ClusterLogging: {EnabledTypes: map(&{Type: @}, Cluster.logging.clusterLogging[?enabled].types[] || `[]`)}}"}
        ignore:
          - CertificateAuthority
          - clientRequestToken
          - connectorConfig
          - health
          - identity
          - platformVersion
          - resourcesVpcConfig.clusterSecurityGroupId
          - resourcesVpcConfig.vpcId
        off: [DeletionProtection, ResourcesVpcConfig.EndpointPrivateAccess, ZonalShiftConfig.Enabled]
        defaults:
          ControlPlaneScalingConfig.Tier: standard
          KubernetesNetworkConfig.IpFamily: ipv4
          ResourcesVpcConfig.ControlPlaneEgressMode: AWS_MANAGED
          ResourcesVpcConfig.EndpointPublicAccess: true
          ResourcesVpcConfig.PublicAccessCidrs: [0.0.0.0/0]
          UpgradePolicy.SupportType: EXTENDED
      - when: "!(Cluster.computeConfig.enabled)"
        ignore: [ComputeConfig, KubernetesNetworkConfig.ElasticLoadBalancing, StorageConfig]
      - {when: Cluster.computeConfig.enabled, set: {BootstrapSelfManagedAddons: "`false`"}}
      # Its creator's access entry is written like any other.
      - when: &has_entries "like(Cluster.accessConfig.authenticationMode, 'API*')"
        set: {AccessConfig.BootstrapClusterCreatorAdminPermissions: "`false`"}
      - drift_only: true
        ignore: [AccessConfig.BootstrapClusterCreatorAdminPermissions, KubernetesNetworkConfig.ServiceIpv*Cidr, Version]
        defaults: {AccessConfig.AuthenticationMode: CONFIG_MAP}
    code: {first: [Version, RoleArn], identifiers: [Endpoint, OpenIdConnectIssuerUrl], provides: [ClusterSecurityGroupId]}
  settings:
    - defaults:
        control_plane_scaling_config: {tier: standard}
        deletion_protection: false
        kubernetes_network_config.ip_family: ipv4
        upgrade_policy: {support_type: EXTENDED}
        vpc_config.public_access_cidrs: [0.0.0.0/0]
        zonal_shift_config: {enabled: false}
      to_change:
        bootstrap_self_managed_addons: &fixed It counts only at creation, and removing it here replaces the cluster.
        access_config.0.bootstrap_cluster_creator_admin_permissions: *fixed
    - when: "!(Cluster.computeConfig.enabled)"
      assigned: [compute_config, kubernetes_network_config.elastic_load_balancing, storage_config]
    # EKS never says what it was. Auto Mode refuses these add-ons, and EKS's managed ones would conflict with them.
    - when: >-
        Cluster.computeConfig.enabled || (has(_marks.eks_addon, join(':', [_value, 'vpc-cni']))
        && has(_marks.eks_addon, join(':', [_value, 'coredns'])) && has(_marks.eks_addon, join(':', [_value, 'kube-proxy'])))
      supply: {bootstrap_self_managed_addons: false}
      moved: {arguments: [bootstrap_self_managed_addons], because: &read_as_true An import always reads true here.}
    - when: >-
        !(Cluster.computeConfig.enabled) && !(has(_marks.eks_addon, join(':', [_value, 'vpc-cni']))
        && has(_marks.eks_addon, join(':', [_value, 'coredns'])) && has(_marks.eks_addon, join(':', [_value, 'kube-proxy'])))
      supply: {bootstrap_self_managed_addons: true}
      comment:
        bootstrap_self_managed_addons: >-
          EKS does not say whether it installed its default network add-ons. Without them no node would join a rebuilt cluster,
          unless you install your own.
    # A new cluster would refuse its creator's access entry as a duplicate.
    - when: *has_entries
      supply: {access_config.bootstrap_cluster_creator_admin_permissions: false}
      moved:
        arguments: [access_config.0.bootstrap_cluster_creator_admin_permissions]
        because: *read_as_true
  code:
    file: containers
    words: [eks, k8s]
    first: [name, version, role_arn]
    identifiers: [endpoint, identity.0.oidc.0.issuer]
    provides: [vpc_config.0.cluster_security_group_id]
    waits:
      - &permissions
        for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: EKS needs the role's permissions to make it, and to delete it.
    lookup: {by: {name: name}, gives: [name, arn, endpoint]}
    outputs: [endpoint]

aws_eks_node_group:
  <<: &in_cluster {parent: aws_eks_cluster, companion: true, tags: read}
  list: {call: eks:ListNodegroups, with: &cluster {clusterName: "{_parent._value}"}, items: nodegroups}
  details:
    - {as: Group, call: eks:DescribeNodegroup, with: {<<: *cluster, nodegroupName: "{_value}"}, items: nodegroup}
  id: "{_parent._value}:{_value}"
  reads: [eks:DescribeNodegroup]
  known_as: "Group.resources.[autoScalingGroups[].name, remoteAccessSecurityGroup][]"
  skip:
    - {when: "like(Group.status, 'DELET*')", because: it is being deleted}
    - {when: Group.status == 'CREATE_FAILED', because: its creation failed}
  marks: {eks_own_access: "Group && join(' ', [_parent._value, Group.nodeRole])"}
  cloudformation:
    type: AWS::EKS::Nodegroup
    name: NodegroupName
    lift: [Group]
    ref: "{_parent._value}/{_value}"
    attributes: {Arn: "{Group.nodegroupArn}"}
    settings:
      - ignore: [health, LaunchTemplate.Name, ReleaseVersion, resources]
        off: [NodeRepairConfig.Enabled]
        defaults: {CapacityType: ON_DEMAND, UpdateConfig.UpdateStrategy: DEFAULT}
      - {when: &own_image Group.amiType == 'CUSTOM', ignore: [AmiType, Version]}
      - drift_only: true
        ignore: [LaunchTemplate.Version, Version]
        defaults: {ScalingConfig.DesiredSize: 2, ScalingConfig.MaxSize: 2, ScalingConfig.MinSize: 1, UpdateConfig.MaxUnavailable: 1}
    code:
      first: [ClusterName, NodeRole]
      links: {ClusterName: _parent.id, RemoteAccess.Ec2SshKey: aws_key_pair.id}
  settings:
    # EKS takes the newest image for the version, and a pinned one would undo the next update.
    - assigned: [release_version]
      restated: [launch_template.name]
      defaults: {capacity_type: ON_DEMAND, disk_size: 0, node_repair_config: {enabled: false}, update_config.update_strategy: DEFAULT}
    - {when: *own_image, assigned: [ami_type, version]}
    - when: Group.scalingConfig.minSize != Group.scalingConfig.maxSize
      moved: {arguments: [scaling_config.0.desired_size], because: An autoscaler in the cluster may change this.}
    - {when: Group.warmPoolConfig.enabled, note: the provider cannot express its warm pool}
    - when: is_pinned(_marks.launch_template, _state.launch_template[0].[id, version])
      note: "it uses version {_state.launch_template[0].version || '$Default'} of its launch template, and the code holds only the latest"
      comment:
        launch_template: "This is pinned to version {_state.launch_template[0].version || '$Default'} of the template, whose code is the latest version."
  code:
    file: containers
    label: ["{node_group_name}"]
    words: [eks, ng, nodegroup]
    first: [cluster_name, node_group_name, node_role_arn, subnet_ids]
    provides: [resources.0.autoscaling_groups.0.name, resources.0.remote_access_security_group_id]
    links: {cluster_name: _parent.name, remote_access.ec2_ssh_key: aws_key_pair.key_name}
    waits: [*permissions]

aws_eks_fargate_profile:
  <<: *in_cluster
  list: {call: eks:ListFargateProfiles, with: *cluster, items: fargateProfileNames}
  details:
    - {as: Profile, call: eks:DescribeFargateProfile, with: {<<: *cluster, fargateProfileName: "{_value}"}, items: fargateProfile}
  id: "{_parent._value}:{_value}"
  reads: [eks:DescribeFargateProfile]
  skip:
    - {when: "like(Profile.status, 'DELET*')", because: it is being deleted}
    - {when: Profile.status == 'CREATE_FAILED', because: its creation failed}
  marks: {eks_own_access: "Profile && join(' ', [_parent._value, Profile.podExecutionRoleArn])"}
  cloudformation:
    type: AWS::EKS::FargateProfile
    name: FargateProfileName
    lift: [Profile]
    ref: "{_parent._value}|{_value}"
    physical_ids: ["{_parent._value}/{_value}"]
    attributes: {Arn: "{Profile.fargateProfileArn}"}
    settings:
      - set: {Selectors: "Profile.selectors[].{Namespace: namespace, Labels: pairs(labels)}"}
        ignore: [health]
    code: &cluster_property {first: [ClusterName], links: {ClusterName: _parent.id}}
  code:
    <<: &of_cluster {file: containers, links: {cluster_name: _parent.name}}
    label: ["{fargate_profile_name}"]
    words: [fp]
    first: [cluster_name, fargate_profile_name]

aws_eks_addon:
  <<: *in_cluster
  list: {call: eks:ListAddons, with: *cluster, items: addons}
  id: "{_parent._value}:{_value}"
  reads: [eks:DescribeAddon, eks:DescribePodIdentityAssociation]
  details:
    - {as: Addon, call: eks:DescribeAddon, with: {<<: *cluster, addonName: "{_value}"}, items: addon}
  marks: {eks_addon: "join(':', [_parent._value, _value])"}
  skip:
    - {when: "like(Addon.status, 'DELET*')", because: it is being deleted}
    - {when: Addon.tags.GuardDutyManaged, because: GuardDuty installed it}
  cloudformation:
    type: AWS::EKS::Addon
    name: AddonName
    details:
      - as: _Identity
        if: Addon.podIdentityAssociations
        call: eks:DescribePodIdentityAssociation
        with: {<<: *cluster, associationId: "{split(Addon.podIdentityAssociations[0], '/')[-1]}"}
        items: association
    lift: [Addon]
    ref: "{_parent._value}|{_value}"
    attributes: {Arn: "{Addon.addonArn}"}
    facts: {addon_name: _value}
    settings:
      - set: {PodIdentityAssociations: "_Identity && [{RoleArn: _Identity.roleArn, ServiceAccount: _Identity.serviceAccount}]"}
        ignore: [health, marketplaceInformation, owner, publisher]
        defaults: {NamespaceConfig.Namespace: kube-system}
      - {when: "Addon.podIdentityAssociations[1]", note: only the first of its pod identity associations is written}
      - {drift_only: true, ignore: [AddonVersion]}
    code: *cluster_property
  settings:
    - defaults: {namespace_config: {namespace: kube-system}}
  code:
    <<: *of_cluster
    label: ["{_parent}_{addon_name}"]
    first: [cluster_name, addon_name, addon_version]
    waits:
      - &nodes
        for: [aws_eks_node_group, aws_eks_fargate_profile]
        via: [aws_eks_cluster]
        if: {addon_name: coredns}
        because: It does not become active until its pods have somewhere to run.
      - {<<: *nodes, if: {addon_name: aws-ebs-csi-driver}}
      - {<<: *nodes, if: {addon_name: aws-efs-csi-driver}}
      - {<<: *nodes, if: {addon_name: metrics-server}}

aws_eks_access_entry:
  <<: *in_cluster
  list:
    if: "like(_parent.Cluster.accessConfig.authenticationMode, 'API*')"
    call: eks:ListAccessEntries
    with: *cluster
    items: accessEntries
  id: "{_parent._value}:{_value}"
  reads: [eks:DescribeAccessEntry]
  skip:
    - {when: "like(_value, ['*:role/aws-service-role/*', '*:role/AWSServiceRoleFor*'])", because: an AWS service made it for its own role}
    - {when: "has(_marks.eks_own_access, join(' ', [_parent._value, _value]))", because: EKS made it for a role that it runs things with}
  cloudformation:
    type: AWS::EKS::AccessEntry
    details:
      - {as: Entry, call: eks:DescribeAccessEntry, with: {<<: *cluster, principalArn: "{_value}"}, items: accessEntry}
    lift: [Entry]
    ref: "{_value}|{_parent._value}"
    settings:
      - defaults: {Type: STANDARD}
      - {when: "Entry.type != 'STANDARD'", ignore: [KubernetesGroups, Username]}
      - {when: "Entry.username == _value || like(Entry.username, 'arn:*:assumed-role/*')", ignore: [Username]}
    code: {<<: *cluster_property, label: ["{_parent}_{PrincipalArn}"]}
  settings:
    - {when: "_state.type != 'STANDARD'", assigned: [kubernetes_groups, user_name]}
    - {when: "_state.user_name == _value || like(_state.user_name, 'arn:*:assumed-role/*')", assigned: [user_name]}
  code: {<<: *of_cluster, label: ["{_parent}_{principal_arn}"], first: [cluster_name, principal_arn]}

aws_eks_access_policy_association:
  parent: aws_eks_access_entry
  part: true
  list:
    call: eks:ListAssociatedAccessPolicies
    with: {clusterName: "{_parent._parent._value}", principalArn: "{_parent._value}"}
    items: associatedAccessPolicies
  id: "{_parent._parent._value}#{_parent._value}#{policyArn}"
  reads: [eks:ListAssociatedAccessPolicies]
  cloudformation: {type: AWS::EKS::AccessEntry, inline: true, under: AccessPolicies}
  code:
    file: containers
    label: ["{_parent}_{policy_arn}"]
    first: [cluster_name, principal_arn, policy_arn]
    links: {cluster_name: _parent.cluster_name, principal_arn: _parent.principal_arn}

aws_eks_identity_provider_config:
  <<: *in_cluster
  list: {call: eks:ListIdentityProviderConfigs, with: *cluster, items: identityProviderConfigs}
  id: "{_parent._value}:{name}"
  reads: [eks:DescribeIdentityProviderConfig]
  cloudformation:
    type: AWS::EKS::IdentityProviderConfig
    name: IdentityProviderConfigName
    details:
      - as: Oidc
        call: eks:DescribeIdentityProviderConfig
        with: {<<: *cluster, identityProviderConfig: {type: "{type}", name: "{name}"}}
        items: identityProviderConfig.oidc
      - {as: Tags, items: Oidc.tags}
    ref: "{name}|{_parent._value}|{type}"
    settings:
      - rename: {name: IdentityProviderConfigName}
        set: {ClusterName: _parent._value, Oidc.RequiredClaims: pairs(Oidc.requiredClaims)}
        ignore: [Oidc.clusterName, Oidc.identityProviderConfig*, Oidc.tags]
    code: {<<: *cluster_property, label: ["{_parent}_{IdentityProviderConfigName}"]}
  code: {<<: *of_cluster, label: ["{_parent}_{oidc.identity_provider_config_name}"], first: [cluster_name]}

aws_eks_pod_identity_association:
  <<: *in_cluster
  list: {call: eks:ListPodIdentityAssociations, with: *cluster, items: associations}
  id: "{_parent._value},{associationId}"
  reads: [eks:DescribePodIdentityAssociation]
  skip:
    - {when: ownerArn, because: "the add-on {split(ownerArn, '/')[2]} owns it"}
  managed: {id: "{cluster_name},{association_id}"}
  cloudformation:
    type: AWS::EKS::PodIdentityAssociation
    details:
      - {as: Association, call: eks:DescribePodIdentityAssociation, with: {<<: *cluster, associationId: "{associationId}"}, items: association}
    lift: [Association]
    ref: "{associationArn}"
    settings:
      - {ignore: [ownerArn], off: [DisableSessionTags]}
    code: {<<: *cluster_property, label: ["{Namespace}_{ServiceAccount}"]}
  settings:
    - defaults: {disable_session_tags: false}
  code: {<<: *of_cluster, label: ["{namespace}_{service_account}"], first: [cluster_name, namespace, service_account]}

aws_eks_capability:
  <<: *in_cluster
  list: {call: eks:ListCapabilities, with: *cluster, items: capabilities}
  details:
    - {as: Capability, call: eks:DescribeCapability, with: {<<: *cluster, capabilityName: "{capabilityName}"}, items: capability}
  id: "{_parent._value},{capabilityName}"
  reads: [eks:DescribeCapability]
  skip:
    - {when: "like(status, 'DELET*')", because: it is being deleted}
    - {when: status == 'CREATE_FAILED', because: its creation failed}
  marks: {eks_own_access: "Capability && join(' ', [_parent._value, Capability.roleArn])"}
  managed: {id: "{cluster_name},{capability_name}"}
  cloudformation:
    type: AWS::EKS::Capability
    name: CapabilityName
    lift: [Capability]
    ref: "{arn}"
    settings:
      - ignore: [health]
    code: *cluster_property
  code: {<<: *of_cluster, label: ["{capability_name}"], first: [cluster_name, capability_name, type]}
