version: 2
service: scheduler
file: events

aws_scheduler_schedule_group:
  list: ListScheduleGroups
  arn: "{Arn}"
  brings: {aws_scheduler_schedule: if_named}
  skip:
    - {when: Name == 'default', because: AWS's default schedule group}
    - {when: State == 'DELETING', because: it is being deleted}
  cloudformation:
    details: ListTagsForResource
    attributes: [Arn]

aws_scheduler_schedule:
  list: ListSchedules
  details: {call: GetSchedule, with: {GroupName: "{GroupName}"}}
  id: "{GroupName}/{Name}"
  marks: {used_revision: Schedule.Target.EcsParameters.TaskDefinitionArn}
  skip:
    when: "Schedule.ActionAfterCompletion == 'DELETE' && like(Schedule.ScheduleExpression, 'at(*')"
    because: it runs once and then deletes itself
  cloudformation:
    attributes: [Arn]
    off: [Target.EcsParameters.Enable*]
    defaults:
      ActionAfterCompletion: NONE
      GroupName: default
      ScheduleExpressionTimezone: UTC
      State: ENABLED
      Target.RetryPolicy: {MaximumEventAgeInSeconds: 86400, MaximumRetryAttempts: 185}
  defaults:
    action_after_completion: NONE
    group_name: default
    target.retry_policy: {maximum_event_age_in_seconds: 86400, maximum_retry_attempts: 185}
  code:
    first: [name, group_name, description, schedule_expression, schedule_expression_timezone]
    links: {group_name: aws_scheduler_schedule_group.name}
