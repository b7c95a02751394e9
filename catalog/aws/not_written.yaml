# Types that are not written. One that is replaced `by` others stands for those in --resources; the rest are unsupported.
aws_acmpca_permission: {service: acmpca, reason: the provider cannot import it}
aws_alb: {service: elb, by: [aws_lb], reason: it is an earlier name of the same type}
aws_alb_listener: {service: elb, by: [aws_lb_listener], reason: it is an earlier name of the same type}
aws_alb_listener_certificate: {service: elb, by: [aws_lb_listener_certificate], reason: it is an earlier name of the same type}
aws_alb_listener_rule: {service: elb, by: [aws_lb_listener_rule], reason: it is an earlier name of the same type}
aws_alb_target_group: {service: elb, by: [aws_lb_target_group], reason: it is an earlier name of the same type}
aws_alb_target_group_attachment:
  service: elb
  by: [aws_lb_target_group_attachment]
  reason: it is an earlier name of the same type
aws_ami_copy: {service: ec2, by: [aws_ami], reason: it makes an image and cannot be imported}
aws_ami_from_instance: {service: ec2, by: [aws_ami], reason: it makes an image and cannot be imported}
aws_api_gateway_rest_api_put:
  service: api_gateway
  by: [aws_api_gateway_rest_api, aws_api_gateway_resource, aws_api_gateway_method, aws_api_gateway_integration]
  reason: "it overwrites the API from an OpenAPI document, which AWS does not keep"
aws_appautoscaling_scheduled_action: {service: application_autoscaling, reason: the provider cannot import it}
aws_appmesh_gateway_route: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_mesh: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_route: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_virtual_gateway: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_virtual_node: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_virtual_router: {service: appmesh, reason: AWS has retired App Mesh}
aws_appmesh_virtual_service: {service: appmesh, reason: AWS has retired App Mesh}
aws_apprunner_deployment: {service: apprunner, reason: the provider cannot import it}
aws_appsync_api_key:
  service: appsync
  reason: "its import id is the key itself, which would put a credential in the code and the report"
aws_appsync_type:
  service: appsync
  by: [aws_appsync_graphql_api]
  reason: "it is one part of the API's schema, and the two overwrite each other"
aws_athena_database: {service: athena, by: [aws_glue_catalog_database], reason: "it is a Glue database, made by running a query"}
aws_autoscaling_attachment:
  service: autoscaling
  by: [aws_autoscaling_group]
  reason: the group lists its own load balancers and target groups
aws_autoscaling_group_tag: {service: autoscaling, by: [aws_autoscaling_group], reason: the group lists its own tags}
aws_autoscaling_notification: {service: autoscaling, reason: the provider cannot import it}
aws_autoscaling_traffic_source_attachment:
  service: autoscaling
  by: [aws_autoscaling_group]
  reason: the group lists its own load balancers and target groups
aws_cloudformation_stack_instances:
  service: cloudformation
  by: [aws_cloudformation_stack_set_instance]
  reason: it holds all the instances of a stack set
aws_cloudwatch_event_permission:
  service: events
  by: [aws_cloudwatch_event_bus_policy]
  reason: "it is one statement of the bus's policy, and the two overwrite each other"
aws_codecommit_trigger: {service: codecommit, reason: the provider cannot import it}
aws_cognito_managed_user_pool_client:
  service: cognito
  by: [aws_cognito_user_pool_client]
  reason: it only takes over a client that another service made
aws_cognito_user:
  service: cognito
  reason: "a pool's users are personal data, often by the million, so they are not even listed"
aws_cognito_user_in_group:
  service: cognito
  reason: "a pool's users are personal data, often by the million, so they are not even listed"
aws_db_snapshot_copy: {service: rds, by: [aws_db_snapshot], reason: a copy is a snapshot like any other once it is made}
aws_default_vpc_dhcp_options: {service: vpc, by: [aws_vpc_dhcp_options], reason: it can only tag the set that AWS made}
aws_dx_bgp_peer: {service: direct_connect, reason: the provider cannot import it}
aws_dx_connection_association: {service: direct_connect, reason: the provider cannot import it}
aws_dynamodb_global_secondary_index: {service: dynamodb, by: [aws_dynamodb_table], reason: the table holds its indexes}
aws_dynamodb_global_table:
  service: dynamodb
  by: [aws_dynamodb_table]
  reason: "it is for the 2017 version of global tables, and a table holds its replicas"
aws_dynamodb_table_replica: {service: dynamodb, by: [aws_dynamodb_table], reason: the table holds its replicas}
aws_dynamodb_tag: {service: dynamodb, by: [aws_dynamodb_table], reason: the table holds its tags}
aws_ebs_snapshot_copy: {service: ec2, by: [aws_ebs_snapshot], reason: AWS does not tell what a snapshot was copied from}
aws_ebs_snapshot_import:
  service: ec2
  by: [aws_ebs_snapshot]
  reason: AWS does not tell what a snapshot was imported from
aws_ec2_image_block_public_access: {service: ec2, reason: the provider cannot import it}
aws_ec2_instance_metadata_defaults: {service: ec2, reason: the provider cannot import it}
aws_ec2_managed_prefix_list_entry: {service: vpc, by: [aws_ec2_managed_prefix_list], reason: a list holds its own entries}
aws_ec2_transit_gateway_default_route_table_association: {service: transit_gateway, reason: the provider cannot import it}
aws_ec2_transit_gateway_default_route_table_propagation: {service: transit_gateway, reason: the provider cannot import it}
aws_ec2_transit_gateway_multicast_domain_association: {service: transit_gateway, reason: the provider cannot import it}
aws_eip_association: {service: vpc, by: [aws_eip], reason: the address names what it is attached to}
aws_elastic_beanstalk_application_version: {service: elastic_beanstalk, reason: the provider cannot import it}
aws_elastic_beanstalk_configuration_template: {service: elastic_beanstalk, reason: the provider cannot import it}
aws_elasticache_user_group_association:
  service: elasticache
  by: [aws_elasticache_user_group]
  reason: a group is written with its users
aws_elasticsearch_domain: {service: opensearch, by: [aws_opensearch_domain], reason: it is the earlier type for the same domains}
aws_elasticsearch_domain_policy: {service: opensearch, by: [aws_opensearch_domain], reason: the domain holds its access policy}
aws_elasticsearch_domain_saml_options:
  service: opensearch
  by: [aws_opensearch_domain_saml_options]
  reason: it is the earlier type for the same setting
aws_elasticsearch_vpc_endpoint:
  service: opensearch
  by: [aws_opensearch_vpc_endpoint]
  reason: it is the earlier type for the same endpoints
aws_grafana_role_association: {service: grafana, reason: the provider cannot import it}
aws_grafana_workspace_api_key: {service: grafana, reason: "it is a credential, and the provider cannot import it"}
aws_grafana_workspace_service_account_token: {service: grafana, reason: "it is a credential, and the provider cannot import it"}
aws_guardduty_detector_feature: {service: guardduty, reason: the provider cannot import it}
aws_guardduty_organization_configuration_feature: {service: guardduty, reason: the provider cannot import it}
aws_iam_group_membership:
  service: iam
  by: [aws_iam_user_group_membership]
  reason: "it removes the members that it does not list, and cannot be imported"
aws_iam_policy_attachment:
  service: iam
  by: [aws_iam_group_policy_attachment, aws_iam_role_policy_attachment, aws_iam_user_policy_attachment]
  reason: "it revokes the attachments that it does not list, and cannot be imported"
aws_inspector_assessment_target: {service: inspector, reason: Inspector Classic is retired}
aws_inspector_assessment_template: {service: inspector, reason: Inspector Classic is retired}
aws_inspector_resource_group: {service: inspector, reason: Inspector Classic is retired}
aws_internet_gateway_attachment: {service: vpc, by: [aws_internet_gateway], reason: the gateway names its VPC}
aws_iot_certificate: {service: iot, reason: the provider cannot import it}
aws_iot_policy_attachment: {service: iot, reason: the provider cannot import it}
aws_kinesis_analytics_application: {service: kinesis, reason: AWS has retired SQL applications}
aws_kms_key_policy: {service: kms, by: [aws_kms_key], reason: the policy is written in its key}
aws_lakeformation_permissions: {service: lakeformation, reason: the provider cannot import it}
aws_lakeformation_resource: {service: lakeformation, reason: the provider cannot import it}
aws_lakeformation_resource_lf_tag: {service: lakeformation, reason: the provider cannot import it}
aws_lakeformation_resource_lf_tags: {service: lakeformation, reason: the provider cannot import it}
aws_lambda_invocation: {service: lambda, reason: "it is an action that runs a function, and nothing that exists in the account"}
aws_main_route_table_association:
  service: vpc
  by: [aws_default_route_table]
  reason: "it cannot be imported, and whichever table is the main one is written as the default table"
aws_media_store_container: {service: mediastore, reason: AWS ended MediaStore on 13 November 2025}
aws_media_store_container_policy: {service: mediastore, reason: AWS ended MediaStore on 13 November 2025}
aws_msk_single_scram_secret_association:
  service: msk
  by: [aws_msk_scram_secret_association]
  reason: one resource holds all the secrets of a cluster
aws_network_acl_association: {service: vpc, by: [aws_network_acl], reason: the ACL names its subnets}
aws_network_acl_rule: {service: vpc, by: [aws_network_acl], reason: the ACL holds its rules}
aws_network_interface_attachment: {service: vpc, by: [aws_network_interface], reason: the interface names its instance}
aws_opensearch_domain_policy: {service: opensearch, by: [aws_opensearch_domain], reason: the domain holds its access policy}
aws_opsworks_application: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_custom_layer: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_instance: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_java_app_layer: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_php_app_layer: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_stack: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_static_web_layer: {service: opsworks, reason: AWS has retired OpsWorks}
aws_opsworks_user_profile: {service: opsworks, reason: AWS has retired OpsWorks}
aws_organizations_aws_service_access:
  service: organizations
  by: [aws_organizations_organization]
  reason: trusted access is written in the organisation
aws_qldb_ledger: {service: qldb, reason: AWS has retired QLDB}
aws_qldb_stream: {service: qldb, reason: AWS has retired QLDB}
aws_ram_resource_share_associations_exclusive:
  service: ram
  by: [aws_ram_principal_association, aws_ram_resource_association]
  reason: it removes the associations that it does not list
aws_rds_cluster_snapshot_copy:
  service: rds
  by: [aws_db_cluster_snapshot]
  reason: a copy is a snapshot like any other once it is made
aws_redshift_cluster_iam_roles: {service: redshift, by: [aws_redshift_cluster], reason: the cluster holds its roles}
aws_route: {service: vpc, by: [aws_route_table], reason: the table holds its routes}
aws_route53_records_exclusive: {service: route53, by: [aws_route53_record], reason: it removes the records that it does not list}
aws_secretsmanager_secret_policy:
  service: secretsmanager
  by: [aws_secretsmanager_secret]
  reason: it is an argument of the secret
aws_secretsmanager_tag:
  service: secretsmanager
  by: [aws_secretsmanager_secret]
  reason: it is written among the tags of the secret
aws_security_group_rule:
  service: security_groups
  by: [aws_vpc_security_group_egress_rule, aws_vpc_security_group_ingress_rule]
  reason: "it has no id or tags of its own, and the provider advises against it"
aws_ses_configuration_set:
  service: ses
  by: [aws_sesv2_configuration_set]
  reason: it is the same object under the first API of SES
aws_ses_domain_dkim: {service: ses, by: [aws_sesv2_email_identity], reason: the identity has the DKIM tokens}
aws_ses_domain_identity: {service: ses, by: [aws_sesv2_email_identity], reason: it is the same object under the first API of SES}
aws_ses_domain_identity_verification: {service: ses, reason: it only waits for a domain to be verified}
aws_ses_domain_mail_from:
  service: ses
  by: [aws_sesv2_email_identity_mail_from_attributes]
  reason: it is the same setting under the first API of SES
aws_ses_email_identity: {service: ses, by: [aws_sesv2_email_identity], reason: it is the same object under the first API of SES}
aws_ses_event_destination:
  service: ses
  by: [aws_sesv2_configuration_set_event_destination]
  reason: it is the same object under the first API of SES
aws_ses_identity_policy:
  service: ses
  by: [aws_sesv2_email_identity_policy]
  reason: it is the same object under the first API of SES
aws_snapshot_create_volume_permission: {service: ec2, reason: the provider cannot import it}
aws_sns_sms_preferences: {service: sns, reason: the provider cannot import it}
aws_spot_instance_request: {service: ec2, by: [aws_instance], reason: the instance says itself that it is a Spot instance}
aws_sqs_queue_redrive_allow_policy: {service: sqs, by: [aws_sqs_queue], reason: it is written as an argument of the queue}
aws_sqs_queue_redrive_policy: {service: sqs, by: [aws_sqs_queue], reason: it is written as an argument of the queue}
aws_ssoadmin_customer_managed_policy_attachments_exclusive:
  service: identity_center
  by: [aws_ssoadmin_customer_managed_policy_attachment]
  reason: it removes the attachments that it does not list
aws_ssoadmin_managed_policy_attachments_exclusive:
  service: identity_center
  by: [aws_ssoadmin_managed_policy_attachment]
  reason: it removes the attachments that it does not list
aws_transfer_tag: {service: transfer, by: [aws_transfer_server], reason: it is written among the tags of its resource}
aws_vpc_endpoint_policy: {service: vpc, by: [aws_vpc_endpoint], reason: it is an argument of the endpoint}
aws_vpc_endpoint_private_dns: {service: vpc, by: [aws_vpc_endpoint], reason: it is an argument of the endpoint}
aws_vpc_endpoint_route_table_association: {service: vpc, by: [aws_vpc_endpoint], reason: it is an argument of the endpoint}
aws_vpc_endpoint_security_group_association: {service: vpc, by: [aws_vpc_endpoint], reason: it is an argument of the endpoint}
aws_vpc_endpoint_service_allowed_principal:
  service: vpc
  by: [aws_vpc_endpoint_service]
  reason: the service lists its principals
aws_vpc_endpoint_subnet_association: {service: vpc, by: [aws_vpc_endpoint], reason: it is an argument of the endpoint}
aws_vpc_ipv6_cidr_block_association: {service: vpc, by: [aws_vpc], reason: the VPC holds its IPv6 block}
aws_vpc_peering_connection_options:
  service: vpc
  by: [aws_vpc_peering_connection, aws_vpc_peering_connection_accepter]
  reason: each side holds its own options
aws_vpclattice_target_group_attachment: {service: vpclattice, reason: the provider cannot import it}
aws_vpn_connection_route: {service: vpn, reason: the provider cannot import it}
aws_vpn_gateway_attachment: {service: vpn, by: [aws_vpn_gateway], reason: the gateway names its VPC}
aws_vpn_gateway_route_propagation: {service: vpc, by: [aws_route_table], reason: the table names the gateways}
aws_wafv2_web_acl_rule: {service: wafv2, by: [aws_wafv2_web_acl], reason: a web ACL holds its own rules}
aws_wafv2_web_acl_rule_group_association: {service: wafv2, by: [aws_wafv2_web_acl], reason: a web ACL holds its own rules}
