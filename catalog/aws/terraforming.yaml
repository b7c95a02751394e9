# The subcommands of `unclick terraforming`. Each prints its types with their parts, but never another one's types,
# so that the outputs of all of them can stand in one folder.
alb: {types: [aws_lb]}
asg: {types: [aws_autoscaling_group]}
cwa: {types: [aws_cloudwatch_metric_alarm]}
dbpg: {types: [aws_db_parameter_group]}
dbsg:
  types: []
  remark: >-
    The AWS provider dropped aws_db_security_group in version 5, since AWS retired EC2-Classic. Databases now use VPC
    security groups, which `sg` prints.
dbsn: {types: [aws_db_subnet_group]}
ddb: {types: [aws_dynamodb_table]}
ec2: {types: [aws_instance]}
ecc: {types: [aws_elasticache_cluster, aws_elasticache_replication_group]}
ecsn: {types: [aws_elasticache_subnet_group]}
efs: {types: [aws_efs_file_system]}
eip: {types: [aws_eip]}
elb: {types: [aws_elb]}
iamg: {types: [aws_iam_group]}
iamgm:
  types: [aws_iam_user_group_membership]
  remark: >-
    These are memberships for each user, because the provider cannot import aws_iam_group_membership, which also removes
    every member that it does not list.
iamgp: {types: [aws_iam_group_policy]}
iamip: {types: [aws_iam_instance_profile]}
iamp: {types: [aws_iam_policy]}
iampa:
  types: [aws_iam_role_policy_attachment, aws_iam_user_policy_attachment, aws_iam_group_policy_attachment]
  remark: >-
    These are attachments for each role, user and group, because aws_iam_policy_attachment is exclusive: it detaches its
    policy from everything in the account that it does not list.
iamr: {types: [aws_iam_role]}
iamrp: {types: [aws_iam_role_policy]}
iamu: {types: [aws_iam_user]}
iamup: {types: [aws_iam_user_policy]}
igw: {types: [aws_internet_gateway]}
kmsa: {types: [aws_kms_alias]}
kmsk: {types: [aws_kms_key]}
lc: {types: [aws_launch_configuration]}
nacl: {types: [aws_network_acl, aws_default_network_acl]}
nat: {types: [aws_nat_gateway]}
nif: {types: [aws_network_interface]}
r53r: {types: [aws_route53_record]}
r53z: {types: [aws_route53_zone]}
rds: {types: [aws_db_instance, aws_rds_cluster]}
rs: {types: [aws_redshift_cluster]}
rt: {types: [aws_route_table, aws_default_route_table]}
rta: {types: [aws_route_table_association]}
s3: {types: [aws_s3_bucket]}
sg: {types: [aws_security_group, aws_default_security_group]}
sn: {types: [aws_subnet]}
snss: {types: [aws_sns_topic_subscription]}
snst: {types: [aws_sns_topic]}
sqs: {types: [aws_sqs_queue]}
vgw: {types: [aws_vpn_gateway]}
vpc: {types: [aws_vpc]}
