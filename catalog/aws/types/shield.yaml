# Without a subscription to Shield Advanced, each listing answers ResourceNotFoundException.
aws_shield_protection:
  global: true
  list: {call: shield:ListProtections, items: Protections, absent: [ResourceNotFoundException]}
  id: "{Id}"
  reads: [shield:DescribeProtection, shield:ListTagsForResource]
  skip:
    - {when: "like(Name, 'FMManagedShieldProtection*')", because: Firewall Manager made it}
  cloudformation:
    type: AWS::Shield::Protection
    name: Name
    ref: "{ProtectionArn}"
    details:
      - {as: Tags, call: shield:ListTagsForResource, with: {ResourceARN: "{ProtectionArn}"}, items: Tags}
    settings:
      - set: {HealthCheckArns: "HealthCheckIds && map(&join('', ['arn:aws:route53:::healthcheck/', @]), HealthCheckIds)"}
        keep: [ApplicationLayerAutomaticResponseConfiguration.Action.*]
        defaults: {ApplicationLayerAutomaticResponseConfiguration: {Status: DISABLED}}
  code: {file: firewall, words: [shield]}

aws_shield_protection_health_check_association:
  parent: aws_shield_protection
  part: true
  list: {items: _parent.HealthCheckIds}
  id: "{_parent.Id}+arn:{_partition}:route53:::healthcheck/{_value}"
  reads: [shield:DescribeProtection]
  cloudformation: &in_protection
    type: AWS::Shield::Protection
    inline: true
    settings:
      - implied: true
  code: {file: firewall, first: [shield_protection_id]}

aws_shield_application_layer_automatic_response:
  parent: aws_shield_protection
  part: true
  list: {items: _parent.ApplicationLayerAutomaticResponseConfiguration}
  only: Status == 'ENABLED'
  id: "{_parent.ResourceArn}"
  reads: [shield:DescribeProtection]
  cloudformation: *in_protection
  code:
    file: firewall
    first: [resource_arn]
    waits:
      - for: [aws_shield_protection, aws_wafv2_web_acl_association]
        via: [[aws_lb, aws_cloudfront_distribution]]
        because: Shield responds only for a protected resource that has a web ACL.

aws_shield_protection_group:
  global: true
  list: {call: shield:ListProtectionGroups, items: ProtectionGroups, absent: [ResourceNotFoundException]}
  id: "{ProtectionGroupId}"
  reads: [shield:DescribeProtectionGroup, shield:ListTagsForResource]
  cloudformation:
    type: AWS::Shield::ProtectionGroup
    name: ProtectionGroupId
    noun: ProtectionGroup
    ref: "{ProtectionGroupArn}"
    details:
      - {as: Tags, call: shield:ListTagsForResource, with: {ResourceARN: "{ProtectionGroupArn}"}, items: Tags}
  code:
    file: firewall
    label: ["{protection_group_id}"]
    first: [protection_group_id, pattern]
    waits:
      - for: aws_shield_protection
        via: [[aws_lb, aws_elb, aws_eip, aws_cloudfront_distribution, aws_route53_zone]]
        because: Only a protected resource can be a member.
