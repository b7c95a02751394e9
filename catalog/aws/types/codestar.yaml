version: 2
service: codeconnections
file: deployment

# The service was renamed. An ARN keeps the name under which it was made, and that decides the type.
aws_codeconnections_connection:
  list: ListConnections
  only: "!like(ConnectionArn, 'arn:*:codestar-connections:*')"
  cloudformation: {details: ListTagsForResource}
  <<: &connection
    arn: "{ConnectionArn}"
    skip: {when: OwnerAccountId != _account, because: "the account {OwnerAccountId} shares it"}
    cases:
      - {when: HostArn, omit: [provider_type]}
      - {when: ConnectionStatus == 'AVAILABLE', note: a rebuilt connection is pending until someone authorises it in the console}
    code: {words: [connection]}

aws_codestarconnections_connection:
  <<: *connection
  list: codestar-connections:ListConnections
  only: "like(ConnectionArn, 'arn:*:codestar-connections:*')"
  cloudformation: {details: codestar-connections:ListTagsForResource}

aws_codeconnections_host:
  list: ListHosts
  only: "!like(HostArn, 'arn:*:codestar-connections:*')"
  arn: "{HostArn}"
  cloudformation: {details: ListTagsForResource}

aws_codestarconnections_host:
  list: codestar-connections:ListHosts
  only: "like(HostArn, 'arn:*:codestar-connections:*')"
  id: "{HostArn}"
  cloudformation: {cannot_write: CloudFormation has a type only for hosts that were made through CodeConnections}

aws_codestarnotifications_notification_rule:
  list: codestar-notifications:ListNotificationRules
  arn: "{Arn}"
  cloudformation:
    details: {as: Rule, call: codestar-notifications:DescribeNotificationRule}
    lift: [Rule]
    set: {EventTypeIds: "Rule.EventTypes[].EventTypeId"}
    omit: [CreatedBy, EventTypes, Id]
    defaults: {Status: ENABLED}
  code: {first: [name, resource]}
