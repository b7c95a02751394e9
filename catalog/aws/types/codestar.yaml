version: 2
service: codeconnections
file: deployment

# The service was renamed. An ARN keeps the name under which it was made, and that decides the type.
aws_codeconnections_connection:
  list: {call: ListConnections, items: Connections}
  only: "!like(ConnectionArn, 'arn:*:codestar-connections:*')"
  reads: [GetConnection, ListTagsForResource]
  cloudformation:
    type: AWS::CodeConnections::Connection
    details: {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{ConnectionArn}"}, items: Tags}
  <<: &connection
    id: "{ConnectionArn}"
    arn: "{ConnectionArn}"
    skip: {when: OwnerAccountId != _account, because: "the account {OwnerAccountId} shares it"}
    cases:
      - {when: HostArn, omit: [provider_type]}
      - {when: ConnectionStatus == 'AVAILABLE', note: a rebuilt connection is pending until someone authorises it in the console}
    code: {words: [connection]}

aws_codestarconnections_connection:
  <<: *connection
  list: {call: codestar-connections:ListConnections, items: Connections}
  only: "like(ConnectionArn, 'arn:*:codestar-connections:*')"
  reads: [codestar-connections:GetConnection, codestar-connections:ListTagsForResource]
  cloudformation:
    type: AWS::CodeStarConnections::Connection
    details:
      - {as: Tags, call: codestar-connections:ListTagsForResource, with: {ResourceArn: "{ConnectionArn}"}, items: Tags}

aws_codeconnections_host:
  list: {call: ListHosts, items: Hosts}
  only: "!like(HostArn, 'arn:*:codestar-connections:*')"
  id: "{HostArn}"
  reads: [GetHost, ListTagsForResource]
  arn: "{HostArn}"
  cloudformation:
    type: AWS::CodeConnections::Host
    details: {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{HostArn}"}, items: Tags}

aws_codestarconnections_host:
  list: {call: codestar-connections:ListHosts, items: Hosts}
  only: "like(HostArn, 'arn:*:codestar-connections:*')"
  id: "{HostArn}"
  reads: [codestar-connections:GetHost]
  cloudformation: {cannot_write: CloudFormation has a type only for hosts that were made through CodeConnections}

aws_codestarnotifications_notification_rule:
  list: {call: codestar-notifications:ListNotificationRules, items: NotificationRules}
  id: "{Arn}"
  reads: [codestar-notifications:DescribeNotificationRule]
  arn: "{Arn}"
  cloudformation:
    type: AWS::CodeStarNotifications::NotificationRule
    details: {as: Rule, call: codestar-notifications:DescribeNotificationRule, with: {Arn: "{Arn}"}}
    lift: [Rule]
    set: {EventTypeIds: "Rule.EventTypes[].EventTypeId"}
    omit: [CreatedBy, EventTypes, Id]
    defaults: {Status: ENABLED}
  code: {first: [name, resource]}
