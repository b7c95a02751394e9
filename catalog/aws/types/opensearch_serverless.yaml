version: 2
service: opensearchserverless
file: search

aws_opensearchserverless_collection:
  list: {call: ListCollections, items: collectionSummaries}
  id: "{id}"
  reads: [BatchGetCollection, ListTagsForResource]
  arn: "{arn}"
  skip: &gone {when: "like(status, ['DELETING', 'FAILED'])", because: "its status is {status}"}
  cloudformation:
    type: AWS::OpenSearchServerless::Collection
    details:
      - {as: Collection, call: BatchGetCollection, with: {ids: ["{id}"]}, items: "collectionDetails[0]"}
      - {as: Tags, call: ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    lift: [Collection]
    attributes: {Arn: "{arn}", CollectionEndpoint: "{Collection.collectionEndpoint}", DashboardEndpoint: "{Collection.dashboardEndpoint}"}
    omit: [createdDate, failureCode, lastModifiedDate]
    defaults: {DeletionProtection: DISABLED, StandbyReplicas: ENABLED, VectorOptions: {ServerlessVectorAcceleration: DISABLED}}
  # Its encryption policy chooses the key.
  omit: [encryption_config]
  defaults: {standby_replicas: ENABLED}
  code:
    words: [collection]
    identifiers: [id, collection_endpoint, dashboard_endpoint]
    holds_data: true
    waits:
      - {for: aws_opensearchserverless_security_policy, because: A collection needs an encryption policy that matches its name.}
    lookup: {by: {name: name}, gives: [id, arn, collection_endpoint]}
    outputs: [collection_endpoint]

aws_opensearchserverless_security_policy:
  list: {call: ListSecurityPolicies, each: [encryption, network], with: {type: "{_each}"}, items: securityPolicySummaries}
  <<: &policy
    id: "{name}/{type}"
    managed: {id: "{name}/{type}"}
    code: {label: ["{name}", "{name}_{type}"], words: [policy]}
  reads: [GetSecurityPolicy]
  cloudformation:
    omit: [createdDate, lastModifiedDate, policyVersion]
    type: AWS::OpenSearchServerless::SecurityPolicy
    details:
      - {as: Policy, call: GetSecurityPolicy, with: &key {name: "{name}", type: "{type}"}, items: to_string(securityPolicyDetail.policy)}

aws_opensearchserverless_access_policy:
  <<: *policy
  list: {call: ListAccessPolicies, with: {type: data}, items: accessPolicySummaries}
  reads: [GetAccessPolicy]
  cloudformation:
    omit: [createdDate, lastModifiedDate, policyVersion]
    type: AWS::OpenSearchServerless::AccessPolicy
    details: {as: Policy, call: GetAccessPolicy, with: *key, items: to_string(accessPolicyDetail.policy)}

aws_opensearchserverless_lifecycle_policy:
  <<: *policy
  list: {call: ListLifecyclePolicies, with: {type: retention}, items: lifecyclePolicySummaries}
  reads: [BatchGetLifecyclePolicy]
  cloudformation:
    omit: [createdDate, lastModifiedDate, policyVersion]
    type: AWS::OpenSearchServerless::LifecyclePolicy
    details:
      - {as: Policy, call: BatchGetLifecyclePolicy, with: {identifiers: [*key]}, items: "to_string(lifecyclePolicyDetails[0].policy)"}

aws_opensearchserverless_security_config:
  list: {call: ListSecurityConfigs, with: {type: saml}, items: securityConfigSummaries}
  id: "{id}"
  reads: [GetSecurityConfig]
  cloudformation:
    type: AWS::OpenSearchServerless::SecurityConfig
    details: {as: SamlOptions, call: GetSecurityConfig, with: {id: "{id}"}, items: securityConfigDetail.samlOptions}
    set: {Name: "split(id, '/')[-1]"}
    omit: [configVersion, createdDate, lastModifiedDate]
    defaults: {SamlOptions.SessionTimeout: 60}
  defaults: {saml_options.session_timeout: 60}

aws_opensearchserverless_vpc_endpoint:
  list: {call: ListVpcEndpoints, items: vpcEndpointSummaries}
  id: "{id}"
  reads: [ec2:DescribeVpcEndpoints, BatchGetVpcEndpoint]
  skip: *gone
  cloudformation:
    type: AWS::OpenSearchServerless::VpcEndpoint
    details: {as: Endpoint, call: BatchGetVpcEndpoint, with: {ids: ["{id}"]}, items: "vpcEndpointDetails[0]"}
    lift: [Endpoint]
    omit: [createdDate, failureCode]
