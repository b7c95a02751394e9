version: 2
service: amplify
file: cdn

aws_amplify_app:
  list: {call: ListApps, items: apps}
  id: "{appId}"
  reads: [GetApp]
  tags: listed
  cloudformation:
    type: AWS::Amplify::App
    name: Name
    ref: "{appArn}"
    attributes: {AppId: "{appId}", DefaultDomain: "{defaultDomain}"}
    rename:
      autoBranchCreationPatterns: AutoBranchCreationConfig.AutoBranchCreationPatterns
      enableAutoBranchCreation: AutoBranchCreationConfig.EnableAutoBranchCreation
      iamServiceRoleArn: IAMServiceRole
    set:
      AutoBranchCreationConfig.EnvironmentVariables: "pairs(autoBranchCreationConfig.environmentVariables)[].{Name: Key, Value: Value}"
      EnvironmentVariables: &variables "pairs(environmentVariables)[].{Name: Key, Value: Value}"
    omit: [basicAuthCredentials, enableBasicAuth, productionBranch, repositoryCloneMethod, wafConfiguration]
    off: [AutoBranchCreationConfig.Enable*, EnableBranchAutoDeletion, enableBranchAutoBuild]
    defaults: {JobConfig: {buildComputeType: STANDARD_8GB}, Platform: WEB}
    cases:
      - {when: "like(repositoryCloneMethod, 'TOKEN')", unreadable: [AccessToken]}
      - {when: "like(repositoryCloneMethod, 'SSH')", unreadable: [OauthToken]}
      - &basic_auth
        when: enableBasicAuth
        set: {BasicAuthConfig: "{EnableBasicAuth: enableBasicAuth, Username: split(decoded(basicAuthCredentials), ':')[0]}"}
        unreadable: [BasicAuthConfig.Password]
      - {when: wafConfiguration.webAclArn, note: "its firewall, {wafConfiguration.webAclArn}, is left out, so a rebuilt app would have none"}
      - {drift_only: true, defaults: {CacheConfig.Type: AMPLIFY_MANAGED_NO_COOKIES}}
  defaults: {job_config: {build_compute_type: STANDARD_8GB}}
  cases:
    - {when: "like(repositoryCloneMethod, 'TOKEN')", unreadable: [access_token]}
    - {when: "like(repositoryCloneMethod, 'SSH')", unreadable: [oauth_token]}
  code: {words: [amplify], first: [name, description, repository, platform], identifiers: [default_domain, id], subpaths: true}

aws_amplify_branch:
  part_of: aws_amplify_app
  list: {call: ListBranches, with: &app {appId: "{_parent.appId}"}, items: branches}
  id: "{_parent.appId}/{branchName}"
  reads: [GetBranch]
  skip: {when: stage == 'PULL_REQUEST', because: Amplify made it to preview a pull request}
  cloudformation:
    type: AWS::Amplify::Branch
    details: &app_id {as: AppId, items: _parent.appId}
    ref: "{branchArn}"
    attributes: {BranchName: "{branchName}"}
    set: {EnvironmentVariables: *variables}
    omit: [activeJobId, associatedResources, basicAuthCredentials, customDomains, destinationBranch, enableBasicAuth, sourceBranch,
       thumbnailUrl, totalNumberOfJobs]
    off: [EnablePerformanceMode, EnablePullRequestPreview, EnableSkewProtection, enableNotification]
    defaults: {displayName: "{join('-', split(branchName, '/'))}", EnableAutoBuild: true, Stage: NONE, ttl: "5"}
    cases: *basic_auth
  defaults: {display_name: "{branchName}"}
  cases: {when: buildSpec, note: the provider has no argument for a branch's own build settings}
  code: {label: ["{_parent}_{branch_name}"], first: [app_id, branch_name]}

aws_amplify_domain_association:
  part_of: aws_amplify_app
  list: {call: ListDomainAssociations, with: *app, items: domainAssociations}
  id: "{_parent.appId}/{domainName}"
  reads: [GetDomainAssociation]
  follows: {aws_acm_certificate: certificate.customCertificateArn}
  skip: {when: domainStatus == 'FAILED', because: Amplify could not set it up}
  cloudformation:
    type: AWS::Amplify::Domain
    details: *app_id
    ref: "{domainAssociationArn}"
    set:
      CertificateSettings: "certificate.customCertificateArn && {CertificateType: certificate.type, CustomCertificateArn: certificate.customCertificateArn}"
      SubDomainSettings: "subDomains[].{BranchName: subDomainSetting.branchName, Prefix: subDomainSetting.prefix || ''}"
    omit: [certificateVerificationDNSRecord, subDomains]
    off: [EnableAutoSubDomain]
    code: {links: {SubDomainSettings.BranchName: aws_amplify_branch.BranchName}}
  defaults: {certificate_settings: {type: AMPLIFY_MANAGED}}
  code:
    label: ["{domain_name}"]
    first: [app_id, domain_name]
    links: {sub_domain.branch_name: aws_amplify_branch.branch_name}

aws_amplify_webhook:
  part_of: aws_amplify_app
  # Whoever has a webhook's address can start builds, so it is not kept.
  list:
    call: ListWebhooks
    with: *app
    items: "webhooks[].{webhookId: webhookId, webhookArn: webhookArn, branchName: branchName, description: description}"
  id: "{webhookId}"
  reads: [GetWebhook]
  cloudformation:
    type: AWS::Amplify::Webhook
    details: *app_id
    ref: "{webhookArn}"
    code: {links: {BranchName: aws_amplify_branch.BranchName}}
  secret: [url]
  code: {label: ["{branch_name}"], first: [app_id, branch_name], links: {branch_name: aws_amplify_branch.branch_name}}

aws_amplify_backend_environment:
  part_of: aws_amplify_app
  list: {call: ListBackendEnvironments, with: *app, items: backendEnvironments}
  id: "{_parent.appId}/{environmentName}"
  reads: [GetBackendEnvironment]
  cloudformation: {cannot_write: CloudFormation has no type for a backend environment}
  code: {label: ["{_parent}_{environment_name}"], first: [app_id, environment_name]}
