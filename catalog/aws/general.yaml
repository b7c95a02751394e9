# What holds for every AWS resource type. The types themselves are in aws/; docs/catalogue.md explains the fields.
provider:
  namespace: hashicorp
  name: aws
  tested: 6.46.0
  supported: ">=5.0.0, <7.0.0"

owner_tags:
  "application-networking.k8s.aws/ManagedBy": the Gateway API controller of {} made it
  "aws:autoscaling:groupName": the Auto Scaling group {} launched it
  "aws:cloudformation:stack-name": the CloudFormation stack {} owns it
  "aws:ec2:fleet-id": the EC2 fleet {} launched it
  "aws:ec2spot:fleet-request-id": the Spot fleet {} launched it
  "aws:eks:cluster-name": the EKS cluster {} made it
  "aws:elasticmapreduce:job-flow-id": the EMR cluster {} launched it
  "aws-control-tower": Control Tower owns it
  "AWSBatchServiceTag": AWS Batch launched it
  "cluster.k8s.amazonaws.com/name": the Kubernetes cluster {} made it
  "ebs.csi.aws.com/cluster": Kubernetes made it
  "eks:eks-cluster-name": the EKS cluster {} made it
  "eks:nodegroup-name": the EKS node group {} made it
  "elasticbeanstalk:environment-name": the Elastic Beanstalk environment {} owns it
  "elbv2.k8s.aws/cluster": the load balancer controller of the Kubernetes cluster {} made it
  "FMManaged": Firewall Manager made it
  "GuardDutyManaged": GuardDuty made it
  "karpenter.sh/nodepool": the Karpenter node pool {} launched it
  "kubernetes.io/created-for/pv/name": Kubernetes made it for the volume {}
  "kubernetes.io/service-name": Kubernetes made it for the service {}
  "ManagedByAmazonSageMakerResource": SageMaker made it for {}

# IAM returns a policy's principals in a different order on each call.
unordered_json: [AWS, Service, Federated]
# Arguments that decide what a destroy does. Where an import leaves one without its default, its entry must record that.
decide_retirement: ["*delet*", "*destroy*", "*final_backup*", "*final_snapshot*", "*recover*", "*retain*"]
naming_words: [arn, arns, bucket]

places:
  account: '\d{12}'
  account_attributes: [owner_id]
  in_locator: '^arn:[^:]*:[^:]*:(?<region>[^:]*):(?<account>[^:]*)'
  # A user's name can hold an `@` too.
  in_import_id: '^(?<id>.*)@(?<region>[a-z]{2,4}(-[a-z]+)+-\d+)$'

cloudformation:
  # Members of a reply that tell how a resource is doing, unless a property has that name.
  irrelevant: [
    "*Status", "*State", "*Reason", "*ReasonCode", "*Message", Pending*, Failure*, CallerReference, ClientToken, Operator, Quantity,
    IsTruncated, Marker, NextToken, ResponseMetadata, RevisionId,
  ]
  unordered: [
    "*SecurityGroup*", "*Subnets", SubnetIds, GroupSet, Groups, ManagedPolicyArns, RouteTableIds, ResourceRecords, TargetGroupARNs,
    VPCZoneIdentifier, Targets, Instances, ScheduledActions,
  ]
  # The schemas say that the order of these means nothing, and it does.
  ordered: [
    "*Columns", "*ColumnNames", Args, BootstrapActions, Classifiers, DnsSearchDomains, DnsServers, EvaluateOnExit, Functions, Header,
    InitContainers, MountOptions, NodeRangeProperties, PartitionKeys, PlacementStrategy, PreferredAvailabilityZones, Processors,
    Rewrites, "Schema*FieldList", SkewedColumnValues, ThumbprintList, Transformations,
  ]
  unique_exports: 'arn:.+|[a-z]+(-[a-z]+)*-[0-9a-f]{8,17}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|Z[0-9A-Z]{10,31}|.+\.(amazonaws\.com|cloudfront\.net)\b.*'
  leading_keys: [Name, Key, Id, Description, Type, VpcId, Field, IpProtocol, FromPort, ToPort]
  # Their entries filter their listings, and yet leave out nothing that a stack can make. One that is not listed is deleted.
  listed_whole: [
    AWS::EC2::NetworkAcl, AWS::EC2::RouteTable, AWS::EC2::SecurityGroup, AWS::IAM::ManagedPolicy, AWS::KMS::Alias, AWS::KMS::Key,
    AWS::RDS::DBInstance,
  ]

code:
  dialect:
    locator: {attribute: arn, prefix: "arn:"}
    tags: tags
    default_tags: {block: default_tags, argument: tags, all: tags_all}
    name_endings: [name, identifier, bucket, family, name_prefix, identifier_prefix]
    labels: ["{name}", "{tags.Name}", "{_parent}"]
    shown_names: [tags.Name, name, Name]
    wording:
      place: account
      coverage: A resource of a type that `unclick types` does not list is named here only if it has tags.
      advice:
        denied: Allow the call, then run the same command with `--resume`. `unclick policy` prints all that a scan needs.
        unreadable: Run the same command with `--resume`, which reads only what is missing. To do without it, use `--excludes`.
        uncovered: Try `--long-tail`, or give an entry of your own with `--catalog`. Read the code that `--long-tail` writes.
      permissions: >-
        attach the policy that `unclick policy` prints, or leave those services out with --excludes. If they are allowed
        already, a service control policy, a permissions boundary or the resource's own policy denies them
      downloads: |
        ## Packages

        `files/` holds code packages as they were deployed. They are build output and may hold secrets, so git ignores them.
        A plan does not need them, and a missing one never changes what is deployed. Only building afresh does.

        To get them in a fresh clone, run the same import into the clone. If you have edited the code, run it with
        `--names names.json --out ../fresh` instead, and copy `../fresh/files` here.

        Replacing a package deploys nothing until you follow the comment in its resource's block.

  region_argument: region
  region_variables: [AWS_REGION, AWS_DEFAULT_REGION]
  regional_import_id: "{id}@{region}"
  region_argument_since: 6
  allowed_accounts_argument: allowed_account_ids
  assigned_ids: '[a-z]+(-[a-z]+)*-[0-9a-f]{8,17}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|/[0-9a-f]{16}|[a-z]{2}(-[a-z]+)+-[0-9]_[0-9A-Za-z]{9,}'

  ambient:
    - of: account
      local: account_id
      data: aws_caller_identity
      attribute: account_id
      within: ['(?:^|[^0-9])({})(?:$|[^0-9])']
    - of: partition
      local: partition
      data: aws_partition
      attribute: partition
      within: ['\barn:({}):']
    - of: region
      local: region
      data: aws_region
      attribute: region
      earlier_attribute: name
      within: ['^({})[a-z]?$', ':({}):', '\.({})\.amazonaws\.', 'com\.amazonaws\.({})\.']

  foreign_ids:
    certificate_arn: 'arn:[\w-]+:acm:[^*]+'
    dhcp_options_id: 'dopt-[0-9a-f]{8,17}'
    dx_connection_id: 'dx(con|lag)-[0-9a-z]{8}'
    eip_allocation_id: 'eipalloc-[0-9a-f]{8,17}'
    file_system_id: 'fs-[0-9a-f]{8,17}'
    firewall_policy_arn: 'arn:[\w-]+:network-firewall:[^*]+:firewall-policy/[^*]+'
    firewall_rule_group_id: 'rslvr-frg-[0-9a-f]{8,17}'
    gateway_id: '(igw|eigw|nat|vgw|cgw|tgw)-[0-9a-f]{8,17}'
    identity_center_instance_arn: 'arn:[\w-]+:sso:::instance/ssoins-\w+'
    instance_id: 'i-[0-9a-f]{8,17}'
    ipam_pool_id: 'ipam-pool-[0-9a-f]{8,17}'
    kms_key: '(arn:[\w-]+:kms:[^*]+:key/)(mrk-)?[0-9a-f-]{32,36}'
    launch_template_id: 'lt-[0-9a-f]{8,17}'
    listener_arn: 'arn:[\w-]+:elasticloadbalancing:[^*]+:listener/[^*]+'
    load_balancer_arn: 'arn:[\w-]+:elasticloadbalancing:[^*]+:loadbalancer/(app|net|gwy)/(?<name>[^*/]+)/[^*]+'
    network_acl_id: 'acl-[0-9a-f]{8,17}'
    network_interface_id: 'eni-[0-9a-f]{8,17}'
    peering_connection_id: 'pcx-[0-9a-f]{8,17}'
    query_log_config_id: 'rqlc-[0-9a-f]{8,17}'
    resolver_rule_id: 'rslvr-rr-[0-9a-f]{8,17}'
    route_table_id: 'rtb-[0-9a-f]{8,17}'
    security_group_id: 'sg-[0-9a-f]{8,17}'
    subnet_id: 'subnet-[0-9a-f]{8,17}'
    target_group_arn: 'arn:[\w-]+:elasticloadbalancing:[^*]+:targetgroup/(?<name>[^*/]+)/[^*]+'
    transit_gateway_attachment_id: 'tgw-attach-[0-9a-f]{8,17}'
    transit_gateway_route_table_id: 'tgw-rtb-[0-9a-f]{8,17}'
    user_pool_id: '[a-z]{2}(-[a-z]+)+-[0-9]_[0-9A-Za-z]{9,}'
    volume_id: 'vol-[0-9a-f]{8,17}'
    vpc_endpoint_id: 'vpce-[0-9a-f]{8,17}'
    vpc_id: 'vpc-[0-9a-f]{8,17}'
    web_acl_arn: 'arn:[\w-]+:wafv2:[^*]+'

  selection:
    # Under a provider's default_tags, only tags_all has every tag.
    tags: [tags, tags_all, tag]
    name_tag: Name
    names: [
      name, agent_name, alarm_name, association_name, broker_name, bucket, channel_id, cluster_id, cluster_identifier,
      cluster_name, deployment_group_name, domain_name, endpoint_id, family, fargate_profile_name, function_name,
      global_cluster_identifier, identifier, identity_pool_name, instance_alias, key_name, layer_name, namespace_name,
      node_group_name, registry_name, replication_group_id, replication_instance_id, replication_task_id, repository_name,
      schema_name, workgroup_name,
    ]
    unselected:
      - {matches: 'arn:[\w-]+:s3:::(?<name>[^/]+)(?<rest>/.*)?', variable: bucket_arn}
      - {matches: 'arn:[\w-]+:dynamodb:[\w-]+:{account}:table/(?<name>[^/]+)(?<rest>/(index/.*|.*\*))', variable: table_arn}
      - {matches: 'arn:[\w-]+:sqs:[\w-]+:{account}:(?<name>.+)', variable: queue_arn}
      - {matches: 'arn:[\w-]+:sns:[\w-]+:{account}:(?<name>.+)', variable: topic_arn}
      - {matches: 'arn:[\w-]+:iam::{account}:(?<kind>[a-z-]+)/(.*/)?(?<name>.+)', variable: "${kind}_arn"}
      - {matches: 'arn:[\w-]+:[\w-]+:[\w-]*:{account}:(?<kind>[a-zA-Z][\w-]*)[:/]+(?<name>[^:]+).*?(?<rest>:(log-stream:.*|\*))?', variable: "${kind}_arn"}
      - {matches: 'arn:[\w-]+:(?<kind>[a-z][\w-]*):[\w-]+:{account}:(?<name>.+)', variable: "${kind}_arn"}
      - {matches: 'https?://[^/]+/{account}/(?<name>[\w.-]+)', variable: queue_url}
      - {matches: '{account}\.dkr\.ecr\.[\w.-]+/(?<name>[^:@]+).*', variable: image}
      - {matches: '(dualstack\.)?(internal-)?(?<name>[\w-]+)-\w+\.([\w-]+\.elb|elb\.[\w-]+)\.amazonaws\.com(\.cn)?\.?', variable: load_balancer_dns_name}
      - {matches: '(?<name>[\w-]+)\.[\w.-]+\.rds\.([\w-]+\.)?amazonaws\.com(\.cn)?(:\d+)?', variable: database_address}
      - {matches: '((master|replica|clustercfg)\.)?(?<name>[\w-]+)\.[\w.-]+\.cache\.amazonaws\.com(\.cn)?(:\d+)?', variable: cache_address}
      - {matches: '(?<name>[\w.-]+)\.s3([.-][\w.-]+)?\.amazonaws\.com(\.cn)?', variable: bucket_domain_name}
      - {matches: 'fs-\w+\.efs\.[\w-]+\.amazonaws\.com(\.cn)?', variable: file_system_dns_name}
      - {matches: '\w+\.cloudfront\.net\.?', variable: distribution_domain_name}
      - {matches: '(app|net|gwy)/(?<name>[\w-]+)/[0-9a-f]{16}', variable: load_balancer_arn_suffix}
      - {matches: 'targetgroup/(?<name>[\w-]+)/[0-9a-f]{16}', variable: target_group_arn_suffix}
      - {matches: 'fsap-[0-9a-f]{8,17}', variable: access_point_id}
      - {matches: 'ns-[a-z0-9]{16,20}', variable: namespace_id}
      - {matches: 'mw-[0-9a-f]{17}', variable: maintenance_window_id}
      - {matches: 'h-[0-9a-f]{17}', variable: host_id}
      - {matches: 'vpn-[0-9a-f]{8,17}', variable: vpn_connection_id}
      - {matches: '(mrk-)?[0-9a-f-]{32,36}', at: ["*key_id", rule.*.kms_master_key_id], variable: kms_key_id}
      - {matches: '\w+', at: [zone_id], variable: zone_id}
      - {matches: '[0-9a-f-]{36}', at: [health_check_id, child_healthchecks, dimensions.HealthCheckId], variable: health_check_id}
      - {matches: '\w+', at: [origin.origin_access_control_id], variable: origin_access_control_id}
      - {matches: '\w+', at: [dimensions.DistributionId], variable: distribution_id}
    linked_names: [name, "*_name", "*identifier", id, bucket, cluster_id]
    builtin_names: 'default([.:].*)?|(arn:.*:)?alias/aws/.*|arn:.*:role/aws-service-role/.*|arn:.*:(event-bus/default|catalog)|COGNITO|FARGATE(_SPOT)?|open-access'

  systems:
    application_tags: [application, app, project, system, product, workload, tenant, customer]
    environment_tags: [environment, env, stage]
    environments:
      - [dev, development, develop]
      - [test, testing, tst]
      - [qa]
      - [uat]
      - [stg, staging, stage]
      - [preprod]
      - [prod, production, prd]
      - [demo]
      - [sandbox, sbx]
    all_environments: [shared, common, global, all]
    people: [aws_iam_user, aws_iam_group, aws_identitystore_user, aws_identitystore_group]
    conventional_prefixes: [/ecs/, /aws/apigateway/, /aws/codebuild/, /aws/lambda/, /aws/vendedlogs/states/, alias/]
    foundations:
      [network, vpn, transit, encryption, certificates, organization, aws_ecs_cluster, aws_eks_cluster,
       aws_config_configuration_recorder, aws_config_delivery_channel, aws_iam_policy, aws_key_pair,
       aws_route53_zone, aws_sns_topic]
    ground: [network, security_groups, vpn, transit, encryption]
    modules:
      - {name: network, files: [network, security_groups, vpn, transit, firewall], holds: network and security groups, kind: foundation}
      - {name: iam, files: [iam, identity], holds: "roles, users and policies", kind: support}
      - {name: storage, files: [storage], holds: buckets and file systems}
      - {name: keys, files: [encryption, parameters, backup], holds: "keys, parameters and backups", kind: support}
      - {name: database, files: [database, cache, search], holds: databases and caches, kind: foundation}
      - {name: analytics, files: [analytics, streams, machine_learning], holds: "streams, analytics and models"}
      - {name: messaging, files: [messaging, events, email], holds: "queues, topics and events"}
      - {name: load_balancing, files: [load_balancing, certificates], holds: load balancers and certificates}
      - {name: service, files: [containers, deployment, scaling], holds: containers and their deployment, kind: workload}
      - {name: compute, files: [compute, operations], holds: instances and scaling groups, kind: workload}
      - {name: functions, files: [functions, workflows], holds: functions, kind: workload}
      - {name: api, files: [api], holds: APIs}
      - {name: edge, files: [dns, cdn], holds: DNS and content delivery}
      - {name: monitoring, files: [monitoring], holds: logs and alarms, kind: support}
      - {name: devices, files: [iot], holds: devices and their rules}
      - {name: media, files: [media], holds: video channels and queues}
      - {name: workplace, files: [desktops, contact_center], holds: desktops and the contact centre}
      - {name: governance, files: [audit, security, organization], holds: audit and security services}
    service_words: [
      acm, apigatewayv2, appconfig, apprunner, appsync, batch, cloudwatch, cognito, dynamodb, ec2, ecr, ecs, efs, eks, iam,
      imagebuilder, kms, lambda, lb, route53, s3, secretsmanager, sfn, sns, sqs, ssm, wafv2,
    ]
    # Descriptions write these words in capitals.
    acronyms: [
      acl, alb, ami, api, arn, az, cdn, cidr, cpu, db, dlq, dns, ebs, ec2, eip, elb, http, https, iam, id, ip, kms, lb, nat,
      nlb, rds, ssl, tcp, ttl, url, vpc, vpn,
    ]
    tunable:
      - aws_vpc.cidr_block
      - aws_route53_zone.name
      - aws_acm_certificate.domain_name
      - "*.allocated_storage"
      - "*.ami"
      - "*.desired_count"
      - "*.image_id"
      - "*.instance_class"
      - "*.instance_type"
      - "*.max_size"
      - "*.min_size"
      - "*.node_type"

  membership:
    tags: [service, component, stack]
    tool_tags: ["manage*by=terra*", "manage*by=*tofu", "manage*by=pulumi", "manage*by=crossplane", "terraform=true", "crossplane-kind=*"]
    grants: [policy, assume_role_policy, inline_policy, policy_document, access_policies, access_policy, resource_policy]
    generic_words: [
      access, admin, alarm, alarms, alerts, amazon, app, application, apps, assets, aws, backend, backup, backups, bastion, bucket,
      build, cache, ci, cloud, cluster, common, config, core, custom, data, database, default, deploy, ec2, ecs, eks, events,
      example, external, frontend, function, gateway, global, group, infra, instance, internal, job, jobs, key, lambda, launch,
      log, logs, main, monitoring, my, network, new, old, policy, primary, private, public, queue, role, s3, security, server,
      service, sg, shared, sns, sqs, subnet, table, task, temp, terraform, tf, the, tmp, topic, user, users, web, wizard, worker,
    ]

  label_words: {
    "0.0.0.0/0": anywhere, "::/0": anywhere_v6, "-1": "", "*/*": all, "$default": default,
    map_public_ip_on_launch: public, MapPublicIpOnLaunch: public,
  }
  port_words: {
    "22": ssh, "25": smtp, "53": dns, "80": http, "123": ntp, "389": ldap, "443": https, "445": smb, "636": ldaps,
    "1433": mssql, "1521": oracle, "2049": nfs, "3306": mysql, "3389": rdp, "5432": postgres, "5439": redshift,
    "5672": amqp, "6379": redis, "9092": kafka, "10250": kubelet, "11211": memcached, "27017": mongodb,
  }
  filler_words: [amazon, aws, the, that, my, of, for, and, policy, role]

  leading_keys: [
    provider, region, rule_no, name, name_prefix, Name, key, id, description, type, vpc_id, bucket, role, user, group, origin_id,
    target_origin_id, priority, action, cidr_block, ipv6_cidr_block, protocol, from_port, to_port, value,
    # Policies
    Version, Id, Statement, Sid, Effect, Principal, NotPrincipal, Action, NotAction, Resource, NotResource, Condition,
    # Container definitions
    image, essential, cpu, memory, memoryReservation,
  ]
