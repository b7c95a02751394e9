aws_secretsmanager_secret:
  list: {call: secretsmanager:ListSecrets, items: SecretList}
  id: "{ARN}"
  reads: [secretsmanager:DescribeSecret, secretsmanager:GetResourcePolicy]
  tags: listed
  skip:
    - {when: OwningService, because: "{OwningService} manages it"}
    - {when: DeletedDate, because: it is being deleted}
    - {when: PrimaryRegion && PrimaryRegion != _region, because: "a replica of the secret in {PrimaryRegion}"}
  managed: {forms: [{type: aws_secretsmanager_secret_policy, takes: [policy]}]}
  cloudformation:
    type: AWS::SecretsManager::Secret
    physical_ids: ["{Name}"]
    name: Name
    details:
      - {as: ReplicaRegions, if: PrimaryRegion, call: secretsmanager:DescribeSecret, with: {SecretId: "{ARN}"}, items: ReplicationStatus}
    settings:
      - ignore: [ExternalSecretRotation*, OwningService, PrimaryRegion, Rotation*, SecretVersionsToStages]
      - {drift_only: true, defaults: {KmsKeyId: alias/aws/secretsmanager, ReplicaRegions.KmsKeyId: alias/aws/secretsmanager}}
    code: {links: {KmsKeyId: aws_kms_alias.id}}
  settings:
    - recorded: {recovery_window_in_days: 30, force_overwrite_replica_secret: false}
  code:
    file: parameters
    holds_data: true
    links: {kms_key_id: aws_kms_alias.name}
    lookup: {by: {name: name}, gives: [arn]}

aws_secretsmanager_secret_version:
  parent: aws_secretsmanager_secret
  part: true
  list:
    call: secretsmanager:ListSecretVersionIds
    with: {SecretId: "{_parent.ARN}"}
    items: "Versions[?contains(VersionStages || `[]`, 'AWSCURRENT')]"
  id: "{_parent.ARN}|{VersionId}"
  reads: [secretsmanager:GetSecretValue, secretsmanager:ListSecretVersionIds]
  skip:
    - {when: _parent.RotationEnabled, because: rotation replaces the value}
    - {when: "`true`", secret: true, because: "reading a secret's value would decrypt it; --with-secrets imports it"}
  managed: {id: "{arn}|{version_id}"}
  cloudformation:
    settings:
      - lacks: a template that held the value would put it back at each update, so the secret is written without one
  settings:
    - defaults: {version_stages: [AWSCURRENT]}
  code: {file: parameters}

aws_secretsmanager_secret_rotation:
  parent: aws_secretsmanager_secret
  part: true
  list:
    if: _parent.RotationEnabled
    items: >-
      _parent.{SecretId: ARN, RotationLambdaARN: RotationLambdaARN, RotationRules: RotationRules,
      ExternalSecretRotationMetadata: ExternalSecretRotationMetadata, ExternalSecretRotationRoleArn: ExternalSecretRotationRoleArn}
  id: "{SecretId}"
  reads: [secretsmanager:DescribeSecret]
  cloudformation:
    type: AWS::SecretsManager::RotationSchedule
    settings:
      - set: {RotateImmediatelyOnUpdate: "`false`"}
      # Secrets Manager works the days out from a schedule, and refuses both together.
      - {when: RotationRules.ScheduleExpression, ignore: [RotationRules.AutomaticallyAfterDays]}
      - {drift_only: true, ignore: [RotateImmediatelyOnUpdate]}
  settings:
    - {when: "!(_state.rotation_rules)", cannot_write: "it has no schedule, and the provider demands one; give it a schedule, and import again"}
    - {when: ExternalSecretRotationRoleArn, note: the provider has no arguments for rotation by a partner}
    # An edit of the schedule must not rotate the secret.
    - {recorded: {rotate_immediately: false}, keep: [rotate_immediately]}
  code:
    file: parameters
    first: [secret_id]
    waits:
      - {for: aws_lambda_permission, via: [aws_lambda_function], because: Secrets Manager checks that it may invoke the function.}

aws_secretsmanager_secret_policy:
  parent: aws_secretsmanager_secret
  part: true
  list: {call: secretsmanager:GetResourcePolicy, with: {SecretId: "{_parent.ARN}"}}
  only: ResourcePolicy
  id: "{_parent.ARN}"
  managed: {forms: [{type: aws_secretsmanager_secret, argument: policy, all_of: "{id}"}]}
  cloudformation:
    type: AWS::SecretsManager::ResourcePolicy
    only: true
    noun: SecretPolicy
    takes: [ResourcePolicy]
    settings:
      - set: {SecretId: _parent.ARN}
  code: {file: parameters}
