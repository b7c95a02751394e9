version: 2
service: pipes
file: events

aws_pipes_pipe:
  list: {call: ListPipes, items: Pipes}
  id: "{Name}"
  reads: [DescribePipe, ListTagsForResource]
  arn: "{Arn}"
  skip: {when: "like(CurrentState, ['CREATE_*FAILED', 'DELET*'])", because: "its state is {CurrentState}"}
  cloudformation:
    type: AWS::Pipes::Pipe
    details: {as: Pipe, call: DescribePipe, with: {Name: "{Name}"}}
    lift: [Pipe]
    attributes: {Arn: "{Arn}"}
    off: [SourceParameters.*.MaximumBatchingWindowInSeconds]
    defaults: {DesiredState: RUNNING}
    cases:
      drift_only: true
      defaults:
        SourceParameters.*StreamParameters.BatchSize: 100
        SourceParameters.SqsQueueParameters.BatchSize: 10
  defaults: {source_parameters.*.maximum_batching_window_in_seconds: 0}
  code:
    first: [name, description, role_arn, source, enrichment, target]
    links: {log_configuration.s3_log_destination.bucket_name: aws_s3_bucket.bucket}
    waits:
      for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
      via: [aws_iam_role]
      because: A new pipe starts at once, and needs its role's permissions.
