version: 2
service: shield
file: firewall

# Without a subscription to Shield Advanced, each listing answers ResourceNotFoundException.
aws_shield_protection:
  global: true
  list: {call: ListProtections, absent: [ResourceNotFoundException]}
  id: "{Id}"
  skip: {when: "like(Name, 'FMManagedShieldProtection*')", because: Firewall Manager made it}
  cloudformation:
    details: {call: ListTagsForResource, with: {ResourceARN: "{ProtectionArn}"}}
    set: {HealthCheckArns: "HealthCheckIds && map(&join('', ['arn:aws:route53:::healthcheck/', @]), HealthCheckIds)"}
    keep: [ApplicationLayerAutomaticResponseConfiguration.Action.*]
    defaults: {ApplicationLayerAutomaticResponseConfiguration: {Status: DISABLED}}
  code: {words: [shield]}

aws_shield_protection_health_check_association:
  part_of: aws_shield_protection
  list: {items: _parent.HealthCheckIds}
  id: "{_parent.Id}+arn:{_partition}:route53:::healthcheck/{_value}"
  cloudformation: &in_protection
    in_parent: true
    implied: true
  code: {first: [shield_protection_id]}

aws_shield_application_layer_automatic_response:
  part_of: aws_shield_protection
  list: {items: _parent.ApplicationLayerAutomaticResponseConfiguration}
  only: Status == 'ENABLED'
  id: "{_parent.ResourceArn}"
  cloudformation: *in_protection
  code:
    first: [resource_arn]
    waits:
      for: [aws_shield_protection, aws_wafv2_web_acl_association]
      via: [[aws_lb, aws_cloudfront_distribution]]
      because: Shield responds only for a protected resource that has a web ACL.

aws_shield_protection_group:
  global: true
  list: {call: ListProtectionGroups, absent: [ResourceNotFoundException]}
  id: "{ProtectionGroupId}"
  cloudformation:
    name: ProtectionGroupId
    details: ListTagsForResource
  code:
    label: ["{protection_group_id}"]
    first: [protection_group_id, pattern]
    waits:
      for: aws_shield_protection
      via: [[aws_lb, aws_elb, aws_eip, aws_cloudfront_distribution, aws_route53_zone]]
      because: Only a protected resource can be a member.
