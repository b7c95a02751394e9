aws_lambda_function:
  list: {call: lambda:ListFunctions, items: Functions}
  id: "{FunctionName}"
  arn: "{FunctionArn}"
  brings: {behind: [aws_lambda_event_source_mapping]}
  skip:
    - {when: "like(FunctionName, 'aws-controltower-*')", because: Control Tower owns it}
  cloudformation: {type: AWS::Lambda::Function}
  settings:
    - assigned: [code_sha256, source_code_hash]
      defaults:
        architectures: [x86_64]
        ephemeral_storage.size: 512
        logging_config: {log_format: Text, log_group: "/aws/lambda/{FunctionName}"}
        tracing_config: {mode: PassThrough}
    - when: PackageType != 'Image'
      download:
        argument: filename
        extension: zip
        url: {call: lambda:GetFunction, with: {FunctionName: "{FunctionName}"}, items: Code.Location}
  code:
    file: functions
    label: ["{function_name}"]
    words: [lambda, fn]
    first: [function_name, description, role, runtime, handler, filename]
    identifiers: [invoke_arn]
    links:
      environment.variables.*bucket*: aws_s3_bucket.bucket
      environment.variables.*queue*: aws_sqs_queue.name
      environment.variables.*table*: aws_dynamodb_table.name
      logging_config.log_group: aws_cloudwatch_log_group.name
    waits:
      - for: [aws_iam_role_policy, aws_iam_role_policy_attachment]
        via: [aws_iam_role]
        because: Lambda checks its role's permissions.
      - for: aws_efs_mount_target
        via: [aws_efs_access_point, aws_efs_file_system]
        because: The file system must be reachable first.
    lookup: {by: {function_name: function_name}, gives: [function_name, arn, invoke_arn]}

aws_lambda_permission:
  parent: aws_lambda_function
  part: true
  list:
    call: lambda:GetPolicy
    with: {FunctionName: "{_parent.FunctionName}"}
    items: json(Policy).Statement
    absent: [ResourceNotFoundException]
  id: "{_parent.FunctionName}/{Sid}"
  cloudformation: {type: AWS::Lambda::Permission, physical_ids: ["{Sid}"]}
  settings:
    - restated: [statement_id_prefix]
  code:
    file: functions
    label: ["{_parent}_from_{principal#1}", "{_parent}_from_{source_arn|principal}"]
    first: [function_name, statement_id]
    links: {function_name: _parent.function_name}

aws_lambda_event_source_mapping:
  list: {call: lambda:ListEventSourceMappings, items: EventSourceMappings}
  id: "{UUID}"
  cloudformation: {type: AWS::Lambda::EventSourceMapping}
  settings:
    - defaults: {maximum_record_age_in_seconds: 0, maximum_retry_attempts: 0, parallelization_factor: 0}
  code:
    file: functions
    label: ["{function_name}_from_{event_source_arn}"]
    first: [function_name, event_source_arn]
    links: {function_name: aws_lambda_function.function_name}
