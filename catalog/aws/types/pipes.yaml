aws_pipes_pipe:
  list: {call: pipes:ListPipes, items: Pipes}
  id: "{Name}"
  reads: [pipes:DescribePipe, pipes:ListTagsForResource]
  arn: "{Arn}"
  skip:
    - {when: "like(CurrentState, ['CREATE_*FAILED', 'DELET*'])", because: "its state is {CurrentState}"}
  cloudformation:
    type: AWS::Pipes::Pipe
    name: Name
    details:
      - {as: Pipe, call: pipes:DescribePipe, with: {Name: "{Name}"}}
    lift: [Pipe]
    attributes: {Arn: "{Arn}"}
    settings:
      - off: [SourceParameters.*.MaximumBatchingWindowInSeconds]
        defaults: {DesiredState: RUNNING}
      - drift_only: true
        defaults:
          SourceParameters.*StreamParameters.BatchSize: 100
          SourceParameters.SqsQueueParameters.BatchSize: 10
  settings:
    - defaults: {source_parameters.*.maximum_batching_window_in_seconds: 0}
  code:
    file: events
    first: [name, description, role_arn, source, enrichment, target]
    links: {log_configuration.s3_log_destination.bucket_name: aws_s3_bucket.bucket}
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: A new pipe starts at once, and needs its role's permissions.
