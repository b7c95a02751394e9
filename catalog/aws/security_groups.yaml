# Rules are resources of their own, so that groups which admit each other form no cycle.
aws_default_security_group:
  list: {call: ec2:DescribeSecurityGroups, items: SecurityGroups}
  only: GroupName == 'default'
  id: "{GroupId}"
  tags: listed
  skip:
    # AWS lets it admit its own members and reach anywhere.
    - when: >-
        !Tags && length(IpPermissionsEgress || `[]`) == `1` && IpPermissionsEgress[0].IpProtocol == '-1'
        && IpPermissionsEgress[0].IpRanges[].CidrIp == ['0.0.0.0/0'] && !(IpPermissionsEgress[0].[UserIdGroupPairs, PrefixListIds][])
        && (!IpPermissions || IpPermissions[].IpProtocol == ['-1'] && IpPermissions[0].UserIdGroupPairs[].GroupId == [GroupId]
        && !(IpPermissions[0].[IpRanges, Ipv6Ranges, PrefixListIds][]))
      because: the VPC's default security group, untouched
      lookup: {data: aws_security_group, name: default, arguments: {name: default, vpc_id: "{VpcId}"}, gives: {id: "{GroupId}"}}
  settings: &split_rules
    - elsewhere: {ingress: aws_vpc_security_group_ingress_rule, egress: aws_vpc_security_group_egress_rule}
  code: {label: ["{vpc_id}_default"]}

aws_security_group:
  list: {call: ec2:DescribeSecurityGroups, items: SecurityGroups}
  only: GroupName != 'default'
  id: "{GroupId}"
  tags: listed
  skip:
    - {when: "like(GroupName, 'k8s-elb-*')", because: Kubernetes made it for a load balancer}
  cloudformation: {type: AWS::EC2::SecurityGroup}
  settings: *split_rules
  code:
    label: ["{tags.Name}", "{name}"]
    words: [sg, security]
    lookup: {by: {name: name}, gives: [id, arn]}

aws_vpc_security_group_ingress_rule:
  parent: [aws_security_group, aws_default_security_group]
  part: true
  belongs_to: "{GroupId}"
  list: {call: ec2:DescribeSecurityGroupRules, items: "SecurityGroupRules[?!IsEgress]"}
  id: "{SecurityGroupRuleId}"
  tags: listed
  cloudformation: {type: AWS::EC2::SecurityGroupIngress}
  settings: &ports
    - when: "like(IpProtocol, ['tcp', 'udp', 'icmp', 'icmpv6'])"
      keep: [from_port, to_port]
  code:
    label: ["{_parent}_from_{referenced_security_group_id|cidr_ipv4|cidr_ipv6|prefix_list_id}_{from_port|ip_protocol}", "{_parent}_ingress_{from_port|ip_protocol}"]
    first: &rule_order [security_group_id, description, ip_protocol, from_port, to_port]

aws_vpc_security_group_egress_rule:
  parent: [aws_security_group, aws_default_security_group]
  part: true
  belongs_to: "{GroupId}"
  list: {call: ec2:DescribeSecurityGroupRules, items: "SecurityGroupRules[?IsEgress]"}
  id: "{SecurityGroupRuleId}"
  tags: listed
  cloudformation: {type: AWS::EC2::SecurityGroupEgress}
  settings: *ports
  code:
    label: ["{_parent}_to_{referenced_security_group_id|cidr_ipv4|cidr_ipv6|prefix_list_id}_{from_port|ip_protocol}", "{_parent}_egress_{from_port|ip_protocol}"]
    first: *rule_order
