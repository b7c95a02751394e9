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
  cloudformation:
    settings:
      - lacks: CloudFormation has no type for a VPC's default security group, so only the rules that were added to it are written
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
  cloudformation:
    type: AWS::EC2::SecurityGroup
    name: GroupName
    settings:
      - {rename: {Description: GroupDescription}, ignore: [IpPermissions*, MaxRules*, SecurityGroupArn]}
      - {when: "!IpPermissionsEgress", note: "it has no outbound rule, which a template cannot say: a rebuilt one would reach anywhere"}
    code: {first: [GroupDescription]}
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
  cloudformation:
    type: AWS::EC2::SecurityGroupIngress
    noun: Ingress
    settings:
      - rename:
          CidrIpv4: CidrIp
          PrefixListId: SourcePrefixListId
          ReferencedGroupInfo.GroupId: SourceSecurityGroupId
          ReferencedGroupInfo.UserId: SourceSecurityGroupOwnerId
        ignore: [IsEgress, ReferencedGroupInfo, SecurityGroupRuleArn]
        defaults: {SourceSecurityGroupOwnerId: "{_account}"}
      - &any_port {when: "!like(IpProtocol, ['tcp', 'udp', 'icmp', 'icmpv6'])", ignore: [FromPort, ToPort]}
      - {when: "_parent.GroupName == 'default' && IpProtocol == '-1' && ReferencedGroupInfo.GroupId == GroupId", implied: true}
    code:
      # Addresses differ between look-alike environments, so they serve only to tell namesakes apart.
      label:
        - "{GroupId}_from_{SourceSecurityGroupId}_{FromPort|IpProtocol}"
        - "{GroupId}_{FromPort|IpProtocol}"
        - "{GroupId}_from_{CidrIp|CidrIpv6|SourcePrefixListId}_{FromPort|IpProtocol}"
        - "{FromPort|IpProtocol}"
      first: [GroupId]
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
  cloudformation:
    type: AWS::EC2::SecurityGroupEgress
    noun: Egress
    settings:
      - rename: {CidrIpv4: CidrIp, PrefixListId: DestinationPrefixListId, ReferencedGroupInfo.GroupId: DestinationSecurityGroupId}
        ignore: [IsEgress, ReferencedGroupInfo, SecurityGroupRuleArn]
      - *any_port
      # A new group may reach anywhere until a template gives it an outbound rule.
      - when: >-
          IpProtocol == '-1' && CidrIpv4 == '0.0.0.0/0' && !Description && !Tags
          && length(_parent.IpPermissionsEgress[].[IpRanges, Ipv6Ranges, UserIdGroupPairs, PrefixListIds][][] || `[]`) == `1`
        implied: true
    code:
      label:
        - "{GroupId}_to_{DestinationSecurityGroupId}_{FromPort|IpProtocol}"
        - "{GroupId}_{FromPort|IpProtocol}"
        - "{GroupId}_to_{CidrIp|CidrIpv6|DestinationPrefixListId}_{FromPort|IpProtocol}"
        - "{FromPort|IpProtocol}"
      first: [GroupId]
  settings: *ports
  code:
    label: ["{_parent}_to_{referenced_security_group_id|cidr_ipv4|cidr_ipv6|prefix_list_id}_{from_port|ip_protocol}", "{_parent}_egress_{from_port|ip_protocol}"]
    first: *rule_order
