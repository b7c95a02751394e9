aws_lb:
  list: {call: elbv2:DescribeLoadBalancers, items: LoadBalancers}
  details:
    - {as: Tags, call: elbv2:DescribeTags, with: {ResourceArns: ["{LoadBalancerArn}"]}, items: "TagDescriptions[0].Tags"}
  id: "{LoadBalancerArn}"
  tags: listed
  known_as: DNSName
  cloudformation: {type: AWS::ElasticLoadBalancingV2::LoadBalancer}
  settings:
    - keep: [load_balancer_type]
      defaults: {internal: false, ip_address_type: ipv4, secondary_ips_auto_assigned_per_subnet: 0}
    - when: "!(_state.subnet_mapping[?allocation_id || private_ipv4_address || ipv6_address])"
      restated: [subnet_mapping]
    - when: "_state.subnet_mapping[?allocation_id || private_ipv4_address || ipv6_address]"
      restated: [subnets]
    # An application load balancer always balances across zones.
    - {when: Type == 'application', assigned: [enable_cross_zone_load_balancing]}
  code:
    file: load_balancing
    first: [name, load_balancer_type, internal]
    identifiers: [arn_suffix, dns_name]
    beside: [zone_id]
    links:
      access_logs.bucket: aws_s3_bucket.bucket
      connection_logs.bucket: aws_s3_bucket.bucket
      health_check_logs.bucket: aws_s3_bucket.bucket
    waits: &balancer_waits
      - for: aws_internet_gateway
        via: [aws_subnet, aws_vpc]
        if: {internal: false}
        because: An internet-facing load balancer needs the VPC's internet gateway.
      - {for: aws_s3_bucket_policy, via: [aws_s3_bucket], because: The load balancer checks that it may write its logs.}
    lookup: {by: {name: name}, gives: [arn, arn_suffix, dns_name, zone_id]}
    outputs: [dns_name]

aws_lb_listener:
  parent: aws_lb
  part: true
  list: {call: elbv2:DescribeListeners, with: {LoadBalancerArn: "{_parent.LoadBalancerArn}"}, items: Listeners}
  id: "{ListenerArn}"
  arn: "{ListenerArn}"
  cloudformation: {type: AWS::ElasticLoadBalancingV2::Listener}
  settings:
    - unreadable: [default_action.authenticate_oidc.client_secret]
      defaults: {tcp_idle_timeout_seconds: 350, routing_http_response_server_enabled: true, mutual_authentication: {mode: "off"}}
    - {when: "length(DefaultActions) == `1`", defaults: {default_action.order: 1}}
    - when: "DefaultActions[?TargetGroupArn && !(ForwardConfig.TargetGroupStickinessConfig.Enabled)]"
      restated: [default_action.forward]
    - when: >-
        has(_marks.blue_green_group, DefaultActions[].[TargetGroupArn, ForwardConfig.TargetGroups[].TargetGroupArn][][]
        | map(&split(@, '/')[1], @))
      moved: {arguments: [default_action], because: A blue/green deployment swaps the target groups.}
  code:
    file: load_balancing
    label: ["{_parent}_{protocol}", "{_parent}_{protocol}_{port}"]
    first: [load_balancer_arn, port, protocol]

aws_lb_listener_certificate:
  parent: aws_lb_listener
  part: true
  list:
    if: _parent.Certificates
    call: elbv2:DescribeListenerCertificates
    with: {ListenerArn: "{_parent.ListenerArn}"}
    items: "Certificates[?!IsDefault]"
  only: "!contains(_parent.Certificates[].CertificateArn, CertificateArn)"
  id: "{_parent.ListenerArn}_{CertificateArn}"
  code: {file: load_balancing, label: ["{certificate_arn}"], first: [listener_arn]}

aws_lb_listener_rule:
  parent: aws_lb_listener
  companion: true
  list: {call: elbv2:DescribeRules, with: {ListenerArn: "{_parent.ListenerArn}"}, items: "Rules[?!IsDefault]"}
  id: "{RuleArn}"
  arn: "{RuleArn}"
  skip:
    - {when: "_parent._parent.Tags[?Key == 'elbv2.k8s.aws/cluster']", because: the load balancer controller of a Kubernetes cluster made it}
  cloudformation: {type: AWS::ElasticLoadBalancingV2::ListenerRule}
  settings:
    - unreadable: [action.authenticate_oidc.client_secret]
      secret: [condition.http_header.values]
    - {when: "length(Actions) == `1`", defaults: {action.order: 1}}
    - when: "Actions[?TargetGroupArn && !(ForwardConfig.TargetGroupStickinessConfig.Enabled)]"
      restated: [action.forward]
    - when: >-
        has(_marks.blue_green_group, Actions[].[TargetGroupArn, ForwardConfig.TargetGroups[].TargetGroupArn][][]
        | map(&split(@, '/')[1], @))
      moved: {arguments: [action], because: A blue/green deployment swaps the target groups.}
  code:
    file: load_balancing
    label: ["{tags.Name}", "{_parent}_{condition.host_header.values#1|condition.path_pattern.values#2|priority}", "{_parent}_{priority}"]
    first: [listener_arn]

aws_lb_target_group:
  list: {call: elbv2:DescribeTargetGroups, items: TargetGroups}
  details:
    - {as: Tags, call: elbv2:DescribeTags, with: {ResourceArns: ["{TargetGroupArn}"]}, items: "TagDescriptions[0].Tags"}
  id: "{TargetGroupArn}"
  tags: listed
  known_as: TargetGroupName
  brings: {behind: [aws_ecs_service, aws_autoscaling_group]}
  cloudformation: {type: AWS::ElasticLoadBalancingV2::TargetGroup}
  settings:
    - keep: [protocol, target_type]
      defaults:
        connection_termination: false
        ip_address_type: ipv4
        load_balancing_algorithm_type: round_robin
        load_balancing_anomaly_mitigation: "off"
        load_balancing_cross_zone_enabled: use_load_balancer_configuration
        protocol_version: HTTP1
        stickiness: {enabled: false, cookie_duration: 86400}
        target_group_health:
          dns_failover: [{minimum_healthy_targets_count: "1", minimum_healthy_targets_percentage: "off"}]
          unhealthy_state_routing: [{minimum_healthy_targets_count: 1, minimum_healthy_targets_percentage: "off"}]
    - defaults: {stickiness: {enabled: false, cookie_duration: 0}}
  code:
    file: load_balancing
    words: [tg, target]
    first: [name, vpc_id, target_type, protocol, port]
    identifiers: [arn_suffix]
    lookup: {by: {name: name}, gives: [name, arn, arn_suffix]}

aws_lb_target_group_attachment:
  parent: aws_lb_target_group
  part: true
  list: {call: elbv2:DescribeTargetHealth, with: {TargetGroupArn: "{_parent.TargetGroupArn}"}, items: TargetHealthDescriptions}
  id: "{_parent.TargetGroupArn},{Target.Id}{Target.Port && join('', [',', to_string(Target.Port)]) || ''}"
  skip:
    - {when: "TargetHealth.State == 'draining'", because: it is being deregistered}
    - when: >-
        has(_marks.managed_targets, _parent.TargetGroupArn) && (_parent.TargetType != 'instance' || has(_marks.launched_instance, Target.Id))
        || has(_marks.ecs_targets, _parent.TargetGroupArn) || has(_marks.blue_green_group, _parent.TargetGroupName)
      because: ECS or Auto Scaling registers the targets of this group
  code:
    file: load_balancing
    label: ["{_parent}_{target_id}"]
    first: [target_group_arn, target_id]
    links: {target_id: aws_instance.private_ip}
    waits:
      - {for: aws_lambda_permission, via: [aws_lambda_function], because: The load balancer checks that it may invoke the function.}

aws_elb:
  list: {call: elb:DescribeLoadBalancers, items: LoadBalancerDescriptions}
  details:
    - {as: Tags, call: elb:DescribeTags, with: {LoadBalancerNames: ["{LoadBalancerName}"]}, items: "TagDescriptions[0].Tags"}
  id: "{LoadBalancerName}"
  tags: listed
  known_as: DNSName
  brings: {behind: [aws_ecs_service, aws_autoscaling_group]}
  cloudformation: {type: AWS::ElasticLoadBalancing::LoadBalancer}
  settings:
    - assigned: [source_security_group]
      defaults: {internal: false}
    - {when: Subnets, restated: [availability_zones]}
    - when: has(_marks.managed_targets, LoadBalancerName) || has(_marks.ecs_targets, LoadBalancerName)
      assigned: [instances]
    - when: "Policies.[AppCookieStickinessPolicies, LBCookieStickinessPolicies][] || Policies.OtherPolicies[?!like(@, 'ELBSecurityPolicy-*')]"
      note: its stickiness, TLS and backend policies are separate resources, which are not imported
  code:
    file: load_balancing
    identifiers: [dns_name]
    beside: [zone_id]
    links: {access_logs.bucket: aws_s3_bucket.bucket}
    waits: *balancer_waits
