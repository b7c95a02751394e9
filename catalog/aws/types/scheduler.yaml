version: 2
service: scheduler
file: events

aws_scheduler_schedule_group:
  list: {call: ListScheduleGroups, items: ScheduleGroups}
  id: "{Name}"
  reads: [GetScheduleGroup, ListTagsForResource]
  arn: "{Arn}"
  brings: {holds: [aws_scheduler_schedule]}
  skip:
    - {when: Name == 'default', because: AWS's default schedule group}
    - {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    type: AWS::Scheduler::ScheduleGroup
    details: {as: Tags, call: ListTagsForResource, with: {ResourceArn: "{Arn}"}, items: Tags}
    attributes: {Arn: "{Arn}"}

aws_scheduler_schedule:
  list: {call: ListSchedules, items: Schedules}
  details: {as: Schedule, call: GetSchedule, with: {GroupName: "{GroupName}", Name: "{Name}"}}
  id: "{GroupName}/{Name}"
  reads: [GetSchedule]
  marks: {used_revision: Schedule.Target.EcsParameters.TaskDefinitionArn}
  skip:
    when: "Schedule.ActionAfterCompletion == 'DELETE' && like(Schedule.ScheduleExpression, 'at(*')"
    because: it runs once and then deletes itself
  cloudformation:
    type: AWS::Scheduler::Schedule
    lift: [Schedule]
    ref: "{Name}"
    attributes: {Arn: "{Arn}"}
    off: [Target.EcsParameters.Enable*]
    defaults:
      ActionAfterCompletion: NONE
      GroupName: default
      ScheduleExpressionTimezone: UTC
      State: ENABLED
      Target.RetryPolicy: {MaximumEventAgeInSeconds: 86400, MaximumRetryAttempts: 185}
    code: {links: {GroupName: aws_scheduler_schedule_group.id}}
  defaults:
    action_after_completion: NONE
    group_name: default
    target.retry_policy: {maximum_event_age_in_seconds: 86400, maximum_retry_attempts: 185}
  code:
    first: [name, group_name, description, schedule_expression, schedule_expression_timezone]
    links: {group_name: aws_scheduler_schedule_group.name}
