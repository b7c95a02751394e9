aws_dynamodb_table:
  list: {call: dynamodb:ListTables, items: TableNames}
  id: "{_value}"
  arn: "arn:{_partition}:dynamodb:{_region}:{_account}:table/{_value}"
  brings: {behind: [aws_appautoscaling_target]}
  cloudformation: {type: AWS::DynamoDB::Table}
  settings:
    - keep: [billing_mode]
      # AWS raises these with the traffic.
      assigned: [warm_throughput, global_secondary_index.warm_throughput]
      defaults:
        table_class: STANDARD
        read_capacity: 0
        write_capacity: 0
        global_secondary_index.read_capacity: 0
        global_secondary_index.write_capacity: 0
        point_in_time_recovery: {enabled: false}
        point_in_time_recovery.recovery_period_in_days: 35
    - when: "has(_marks.scaled, join('', ['table/', _value]))"
      moved: {arguments: [read_capacity, write_capacity], because: Auto Scaling changes these.}
    - when: "has(_marks.scaled, join('', ['table/', _value, '/index']))"
      moved: {arguments: [global_secondary_index], because: Auto Scaling changes the indexes' capacity.}
  code:
    file: database
    first: [name, billing_mode, hash_key, range_key]
    identifiers: [stream_arn]
    subpaths: true
    holds_data: true
    lookup: {by: {name: name}, gives: [name, arn, stream_arn]}
