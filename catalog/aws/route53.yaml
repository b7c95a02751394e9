aws_route53_zone:
  global: true
  list: {call: route53:ListHostedZones, items: HostedZones}
  id: "{split(Id, '/')[-1]}"
  skip:
    - {when: LinkedService, because: "{LinkedService.ServicePrincipal} owns it"}
  cloudformation: {type: AWS::Route53::HostedZone}
  settings:
    - defaults: {enable_accelerated_recovery: false}
  code: {file: dns, label: ["{name}", "{name}_{vpc.vpc_id}_private"], identifiers: [zone_id]}

aws_route53_record:
  parent: aws_route53_zone
  list:
    if: "!(_parent.LinkedService)"
    call: route53:ListResourceRecordSets
    with: {HostedZoneId: "{_parent.Id}"}
    items: ResourceRecordSets
  id: "{split(_parent.Id, '/')[-1]}_{dns_name(Name)}_{Type}{SetIdentifier && join('', ['_', SetIdentifier]) || ''}"
  tags: parents
  skip:
    - {when: "like(Type, ['NS', 'SOA']) && dns_name(Name) == dns_name(_parent.Name)", because: Route 53 makes it with the zone}
    - {when: TrafficPolicyInstanceId, because: a traffic policy made it}
  cloudformation: {type: AWS::Route53::RecordSet, physical_ids: ["{dns_name(Name)}", "{Name}"]}
  settings:
    - {when: TTL != `null`, keep: [ttl]}
  code:
    file: dns
    label: ["{name}_{type}_{set_identifier}", "{name}_{type}"]
    first: [zone_id, name, type, ttl]
    links: {records: aws_instance.private_ip}

aws_route53_health_check:
  global: true
  list: {call: route53:ListHealthChecks, items: HealthChecks}
  id: "{Id}"
  skip:
    - {when: LinkedService, because: "{LinkedService.ServicePrincipal} owns it"}
  cloudformation: {type: AWS::Route53::HealthCheck}
  code: {file: dns, label: ["{tags.Name}", "{fqdn}"], links: {cloudwatch_alarm_name: aws_cloudwatch_metric_alarm.alarm_name}}
