aws_opensearchserverless_collection:
  list: {call: opensearchserverless:ListCollections, items: collectionSummaries}
  id: "{id}"
  reads: [opensearchserverless:BatchGetCollection, opensearchserverless:ListTagsForResource]
  arn: "{arn}"
  skip:
    - &gone {when: "like(status, ['DELETING', 'FAILED'])", because: "its status is {status}"}
  cloudformation:
    type: AWS::OpenSearchServerless::Collection
    name: Name
    details:
      - {as: Collection, call: opensearchserverless:BatchGetCollection, with: {ids: ["{id}"]}, items: "collectionDetails[0]"}
      - {as: Tags, call: opensearchserverless:ListTagsForResource, with: {resourceArn: "{arn}"}, items: tags}
    lift: [Collection]
    attributes: {Arn: "{arn}", CollectionEndpoint: "{Collection.collectionEndpoint}", DashboardEndpoint: "{Collection.dashboardEndpoint}"}
    settings:
      - ignore: [createdDate, failureCode, lastModifiedDate]
        defaults: {DeletionProtection: DISABLED, StandbyReplicas: ENABLED, VectorOptions: {ServerlessVectorAcceleration: DISABLED}}
  settings:
    # Its encryption policy chooses the key.
    - {assigned: [encryption_config], defaults: {standby_replicas: ENABLED}}
  code:
    file: search
    words: [collection]
    identifiers: [id, collection_endpoint, dashboard_endpoint]
    holds_data: true
    waits:
      - {for: aws_opensearchserverless_security_policy, because: A collection needs an encryption policy that matches its name.}
    lookup: {by: {name: name}, gives: [id, arn, collection_endpoint]}
    outputs: [collection_endpoint]

aws_opensearchserverless_security_policy:
  list: {call: opensearchserverless:ListSecurityPolicies, each: [encryption, network], with: {type: "{_each}"}, items: securityPolicySummaries}
  <<: &policy
    id: "{name}/{type}"
    managed: {id: "{name}/{type}"}
    code: {file: search, label: ["{name}", "{name}_{type}"], words: [policy]}
  reads: [opensearchserverless:GetSecurityPolicy]
  cloudformation:
    <<: &document
      name: Name
      settings:
        - ignore: [createdDate, lastModifiedDate, policyVersion]
      code: {label: ["{Name}", "{Name}_{Type}"]}
    type: AWS::OpenSearchServerless::SecurityPolicy
    details:
      - {as: Policy, call: opensearchserverless:GetSecurityPolicy, with: &key {name: "{name}", type: "{type}"}, items: to_string(securityPolicyDetail.policy)}

aws_opensearchserverless_access_policy:
  <<: *policy
  list: {call: opensearchserverless:ListAccessPolicies, with: {type: data}, items: accessPolicySummaries}
  reads: [opensearchserverless:GetAccessPolicy]
  cloudformation:
    <<: *document
    type: AWS::OpenSearchServerless::AccessPolicy
    details:
      - {as: Policy, call: opensearchserverless:GetAccessPolicy, with: *key, items: to_string(accessPolicyDetail.policy)}

aws_opensearchserverless_lifecycle_policy:
  <<: *policy
  list: {call: opensearchserverless:ListLifecyclePolicies, with: {type: retention}, items: lifecyclePolicySummaries}
  reads: [opensearchserverless:BatchGetLifecyclePolicy]
  cloudformation:
    <<: *document
    type: AWS::OpenSearchServerless::LifecyclePolicy
    details:
      - {as: Policy, call: opensearchserverless:BatchGetLifecyclePolicy, with: {identifiers: [*key]}, items: "to_string(lifecyclePolicyDetails[0].policy)"}

aws_opensearchserverless_security_config:
  list: {call: opensearchserverless:ListSecurityConfigs, with: {type: saml}, items: securityConfigSummaries}
  id: "{id}"
  reads: [opensearchserverless:GetSecurityConfig]
  cloudformation:
    type: AWS::OpenSearchServerless::SecurityConfig
    name: Name
    details:
      - {as: SamlOptions, call: opensearchserverless:GetSecurityConfig, with: {id: "{id}"}, items: securityConfigDetail.samlOptions}
    settings:
      - set: {Name: "split(id, '/')[-1]"}
        ignore: [configVersion, createdDate, lastModifiedDate]
        defaults: {SamlOptions.SessionTimeout: 60}
  settings:
    - defaults: {saml_options.session_timeout: 60}
  code: {file: search}

aws_opensearchserverless_vpc_endpoint:
  list: {call: opensearchserverless:ListVpcEndpoints, items: vpcEndpointSummaries}
  id: "{id}"
  reads: [ec2:DescribeVpcEndpoints, opensearchserverless:BatchGetVpcEndpoint]
  skip: [*gone]
  cloudformation:
    type: AWS::OpenSearchServerless::VpcEndpoint
    name: Name
    details:
      - {as: Endpoint, call: opensearchserverless:BatchGetVpcEndpoint, with: {ids: ["{id}"]}, items: "vpcEndpointDetails[0]"}
    lift: [Endpoint]
    settings:
      - ignore: [createdDate, failureCode]
  code: {file: search}
