# The service was renamed. An ARN keeps the name under which it was made, and that decides the type.
aws_codeconnections_connection:
  list: {call: codeconnections:ListConnections, items: Connections}
  only: "!like(ConnectionArn, 'arn:*:codestar-connections:*')"
  reads: [codeconnections:GetConnection, codeconnections:ListTagsForResource]
  cloudformation:
    type: AWS::CodeConnections::Connection
    name: ConnectionName
    details:
      - {as: Tags, call: codeconnections:ListTagsForResource, with: {ResourceArn: "{ConnectionArn}"}, items: Tags}
  <<: &connection
    id: "{ConnectionArn}"
    arn: "{ConnectionArn}"
    skip:
      - {when: OwnerAccountId != _account, because: "the account {OwnerAccountId} shares it"}
    settings:
      - {when: HostArn, restated: [provider_type]}
      - {when: ConnectionStatus == 'AVAILABLE', note: a rebuilt connection is pending until someone authorises it in the console}
    code: {file: deployment, words: [connection]}

aws_codestarconnections_connection:
  <<: *connection
  list: {call: codestar-connections:ListConnections, items: Connections}
  only: "like(ConnectionArn, 'arn:*:codestar-connections:*')"
  reads: [codestar-connections:GetConnection, codestar-connections:ListTagsForResource]
  cloudformation:
    type: AWS::CodeStarConnections::Connection
    name: ConnectionName
    details:
      - {as: Tags, call: codestar-connections:ListTagsForResource, with: {ResourceArn: "{ConnectionArn}"}, items: Tags}

aws_codeconnections_host:
  list: {call: codeconnections:ListHosts, items: Hosts}
  only: "!like(HostArn, 'arn:*:codestar-connections:*')"
  id: "{HostArn}"
  reads: [codeconnections:GetHost, codeconnections:ListTagsForResource]
  arn: "{HostArn}"
  cloudformation:
    type: AWS::CodeConnections::Host
    name: Name
    details:
      - {as: Tags, call: codeconnections:ListTagsForResource, with: {ResourceArn: "{HostArn}"}, items: Tags}
  code: {file: deployment}

aws_codestarconnections_host:
  list: {call: codestar-connections:ListHosts, items: Hosts}
  only: "like(HostArn, 'arn:*:codestar-connections:*')"
  id: "{HostArn}"
  reads: [codestar-connections:GetHost]
  cloudformation:
    settings:
      - lacks: CloudFormation has a type only for hosts that were made through CodeConnections
  code: {file: deployment}

aws_codestarnotifications_notification_rule:
  list: {call: codestar-notifications:ListNotificationRules, items: NotificationRules}
  id: "{Arn}"
  reads: [codestar-notifications:DescribeNotificationRule]
  arn: "{Arn}"
  cloudformation:
    type: AWS::CodeStarNotifications::NotificationRule
    name: Name
    details:
      - {as: Rule, call: codestar-notifications:DescribeNotificationRule, with: {Arn: "{Arn}"}}
    lift: [Rule]
    settings:
      - {set: {EventTypeIds: "Rule.EventTypes[].EventTypeId"}, ignore: [CreatedBy, EventTypes, Id], defaults: {Status: ENABLED}}
  code: {file: deployment, first: [name, resource]}
