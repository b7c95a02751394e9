# By the name that `kubectl api-resources -o name` prints. A kind that is not here is written as a manifest.

namespaces:
  type: kubernetes_namespace_v1
  code: {file: namespaces, words: [ns], holds_data: true}
  skips: [{at: metadata.name, is: [default, kube-system, kube-public, kube-node-lease], because: every cluster has it}]
  fields:
    server_set: [spec, [metadata, labels, kubernetes.io/metadata.name]]
resourcequotas:
  type: kubernetes_resource_quota_v1
  code: {file: namespaces}
limitranges:
  type: kubernetes_limit_range_v1
  code: {file: namespaces, words: [limits]}

# Configuration

configmaps:
  type: kubernetes_config_map_v1
  code: {file: config, words: [config, configmap, cm]}
  skips: [{at: metadata.name, is: [kube-root-ca.crt], because: every namespace gets the cluster's root certificate}]
secrets:
  type: kubernetes_secret_v1
  code: {file: config}
  secret: data
  supply: {wait_for_service_account_token: false}
  skips:
    - {at: type, is: [helm.sh/release.v1], because: it is Helm's record of a release}
    - {at: type, is: [bootstrap.kubernetes.io/token], because: it is a token with which nodes join}
  fields:
    server_set: [[metadata, annotations, kubernetes.io/service-account.uid]]
    defaults: [[type, Opaque], [data, {}]]

# Access

serviceaccounts:
  type: kubernetes_service_account_v1
  default_type: kubernetes_default_service_account_v1
  code:
    file: access
    words: [sa]
  needs: [rolebindings.rbac.authorization.k8s.io, clusterrolebindings.rbac.authorization.k8s.io]
  fields:
    defaults: [[secrets, []]]
roles.rbac.authorization.k8s.io:
  type: kubernetes_role_v1
  code: {file: access}
rolebindings.rbac.authorization.k8s.io:
  type: kubernetes_role_binding_v1
  code: {file: access}
clusterroles.rbac.authorization.k8s.io:
  type: kubernetes_cluster_role_v1
  code: {file: access}
clusterrolebindings.rbac.authorization.k8s.io:
  type: kubernetes_cluster_role_binding_v1
  code: {file: access}

# Storage

storageclasses.storage.k8s.io:
  type: kubernetes_storage_class_v1
  code: {file: cluster}
  supply: {allow_volume_expansion: false}
  fields:
    defaults: [[reclaimPolicy, Delete], [volumeBindingMode, Immediate]]
csidrivers.storage.k8s.io:
  type: kubernetes_csi_driver_v1
  code: {file: cluster}
  fields:
    defaults:
      - [spec.fsGroupPolicy, ReadWriteOnceWithFSType]
      - [spec.podInfoOnMount, false]
      - [spec.requiresRepublish, false]
      - [spec.seLinuxMount, false]
      - [spec.storageCapacity, false]
persistentvolumes:
  type: kubernetes_persistent_volume_v1
  code: {file: storage, words: [pv], holds_data: true}
  skips: [{at: [metadata, annotations, pv.kubernetes.io/provisioned-by], because: "{} provisioned it for a claim"}]
  fields:
    server_set: [spec.claimRef.resourceVersion, spec.claimRef.uid, [metadata, annotations, pv.kubernetes.io/bound-by-controller]]
    defaults:
      - [spec.claimRef, {}]
      - [spec.claimRef.apiVersion, v1]
      - [spec.claimRef.kind, PersistentVolumeClaim]
      - [spec.hostPath.type, ""]
      - [spec.persistentVolumeReclaimPolicy, Retain]
      - [spec.volumeMode, Filesystem]
persistentvolumeclaims:
  type: kubernetes_persistent_volume_claim_v1
  code: {file: storage, words: [pvc], holds_data: true}
  supply: {wait_until_bound: false}
  # An empty one asks for no class, and the typed resource would ask for the default class.
  never_empty: [spec.storageClassName]
  fields:
    server_set: [[metadata, annotations, "pv.kubernetes.io/*"], [metadata, annotations, "volume.*kubernetes.io/*provisioner"]]
    assigned: [spec.volumeName]
    defaults: [[spec.volumeMode, Filesystem]]

# Workloads. A kind with a `pod` is written as a manifest, and its `type` is only a name for it.

deployments.apps:
  type: kubernetes_deployment_v1
  code: {file: workloads, words: [deploy]}
  pod: spec.template.spec
  needs: &scaled [horizontalpodautoscalers.autoscaling]
  fields:
    server_set: [[metadata, annotations, deployment.kubernetes.io/revision], &restarted ["**", annotations, kubectl.kubernetes.io/restartedAt]]
    defaults:
      - [spec.progressDeadlineSeconds, 600]
      - [spec.revisionHistoryLimit, 10]
      - [spec.strategy, {}]
      - [spec.strategy.rollingUpdate, {}]
      - [spec.strategy.rollingUpdate.max*, 25%]
      - [spec.strategy.type, RollingUpdate]
      - [spec.template.metadata.annotations, {}]
statefulsets.apps:
  type: kubernetes_stateful_set_v1
  code: {file: workloads, words: [sts]}
  pod: spec.template.spec
  needs: *scaled
  fields:
    server_set: [spec.volumeClaimTemplates.apiVersion, spec.volumeClaimTemplates.kind, spec.volumeClaimTemplates.status, *restarted]
    defaults:
      - [spec.persistentVolumeClaimRetentionPolicy, {whenDeleted: Retain, whenScaled: Retain}]
      - [spec.podManagementPolicy, OrderedReady]
      - [spec.revisionHistoryLimit, 10]
      - [spec.template.metadata.annotations, {}]
      - [spec.updateStrategy, {type: RollingUpdate, rollingUpdate: {partition: 0}}]
      - [spec.volumeClaimTemplates.spec.volumeMode, Filesystem]
daemonsets.apps:
  type: kubernetes_daemon_set_v1
  code: {file: workloads, words: [ds]}
  pod: spec.template.spec
  fields:
    server_set: [[metadata, annotations, deprecated.daemonset.template.generation], *restarted]
    defaults:
      - [spec.revisionHistoryLimit, 10]
      - [spec.template.metadata.annotations, {}]
      - [spec.updateStrategy, {type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 1}}]
replicasets.apps:
  code: {file: workloads}
  pod: spec.template.spec
  needs: *scaled
replicationcontrollers:
  type: kubernetes_replication_controller_v1
  code: {file: workloads, words: [rc]}
  pod: spec.template.spec
  needs: *scaled
pods:
  type: kubernetes_pod_v1
  code: {file: workloads}
  pod: spec
jobs.batch:
  type: kubernetes_job_v1
  code: {file: jobs}
  pod: spec.template.spec
  fields:
    server_set: [["**", "*labels", "*controller-uid"], ["**", labels, "*job-name"]]
    assigned: [spec.selector]
    defaults:
      - [spec.backoffLimit, 6]
      - [spec.completionMode, NonIndexed]
      - [spec.manualSelector, false]
      - [spec.parallelism, 1]
      - [spec.podReplacementPolicy, TerminatingOrFailed]
      - [spec.suspend, false]
      - [spec.template.metadata, {}]
      - [spec.template.metadata.labels, {}]
cronjobs.batch:
  type: kubernetes_cron_job_v1
  code: {file: jobs, words: [cron, cronjob]}
  pod: spec.jobTemplate.spec.template.spec
  fields:
    defaults:
      - [spec.concurrencyPolicy, Allow]
      - [spec.failedJobsHistoryLimit, 1]
      - [spec.jobTemplate.metadata, {}]
      - [spec.jobTemplate.spec.template.metadata, {}]
      - [spec.successfulJobsHistoryLimit, 3]
      - [spec.suspend, false]
podtemplates:
  code: {file: workloads}
  pod: template.spec
horizontalpodautoscalers.autoscaling:
  type: kubernetes_horizontal_pod_autoscaler_v2
  code: {file: workloads, words: [hpa]}
  # The typed resource would make it 0, where the controller takes 300.
  never_unset: {spec.behavior.scaleDown.stabilizationWindowSeconds: policies}
poddisruptionbudgets.policy:
  type: kubernetes_pod_disruption_budget_v1
  code: {file: workloads, words: [pdb]}

# Network

services:
  type: kubernetes_service_v1
  code: {file: network, words: [svc]}
  selector: spec.selector
  supply: {wait_for_load_balancer: false}
  fields:
    server_set: [spec.clusterIPs]
    assigned: [spec.clusterIP, spec.healthCheckNodePort, spec.ipFamilies, spec.ipFamilyPolicy, spec.ports.nodePort]
    copies: {spec.ports.targetPort: port}
    defaults:
      - [spec.allocateLoadBalancerNodePorts, true]
      - [spec.externalTrafficPolicy, Cluster]
      - [spec.internalTrafficPolicy, Cluster]
      - [spec.ipFamilyPolicy, SingleStack]
      - [spec.ports.protocol, TCP]
      - [spec.sessionAffinity, None]
      - [spec.sessionAffinityConfig, {clientIP: {timeoutSeconds: 10800}}]
      - [spec.type, ClusterIP]
endpoints:
  type: kubernetes_endpoints_v1
  code: {file: network}
  fields:
    defaults: [[subsets.ports.protocol, TCP]]
# The provider's typed resource cannot be imported.
endpointslices.discovery.k8s.io:
  code: {file: network}
ingresses.networking.k8s.io:
  type: kubernetes_ingress_v1
  code: {file: network}
networkpolicies.networking.k8s.io:
  type: kubernetes_network_policy_v1
  code: {file: network, words: [netpol]}
  fields:
    defaults: [[spec.*gress.ports.protocol, TCP]]
ingressclasses.networking.k8s.io:
  type: kubernetes_ingress_class_v1
  code: {file: cluster}

# The cluster

priorityclasses.scheduling.k8s.io:
  type: kubernetes_priority_class_v1
  code: {file: cluster}
  fields:
    defaults: [[preemptionPolicy, PreemptLowerPriority]]
runtimeclasses.node.k8s.io:
  type: kubernetes_runtime_class_v1
  code: {file: cluster}
apiservices.apiregistration.k8s.io:
  type: kubernetes_api_service_v1
  code: {file: cluster}
customresourcedefinitions.apiextensions.k8s.io:
  code: {file: definitions, is_needed_to_plan: true, holds_data: true, label: ["{manifest.spec.names.plural}_definition", "{manifest.metadata.name}"]}
  fields:
    defaults: [[spec.conversion, {strategy: None}]]
mutatingwebhookconfigurations.admissionregistration.k8s.io:
  type: kubernetes_mutating_webhook_configuration_v1
  code: {file: admission}
  fields: &webhook
    defaults:
      - [webhooks.*Selector, {}]
      - [webhooks.clientConfig.service.port, 443]
      - [webhooks.failurePolicy, Fail]
      - [webhooks.matchPolicy, Equivalent]
      - [webhooks.reinvocationPolicy, Never]
      - [webhooks.rules.scope, "*"]
      - [webhooks.timeoutSeconds, 10]
validatingwebhookconfigurations.admissionregistration.k8s.io:
  type: kubernetes_validating_webhook_configuration_v1
  code: {file: admission}
  fields: *webhook
validatingadmissionpolicies.admissionregistration.k8s.io:
  type: kubernetes_validating_admission_policy_v1
  code: {file: admission}
  fields: &policy
    defaults:
      - [spec.failurePolicy, Fail]
      - [spec.match*.*Selector, {}]
      - [spec.match*.matchPolicy, Equivalent]
      - [spec.match*.*Rules.scope, "*"]
validatingadmissionpolicybindings.admissionregistration.k8s.io:
  code: {file: admission}
  fields: *policy

# Never listed

certificatesigningrequests.certificates.k8s.io: {never: they are requests for credentials}
controllerrevisions.apps: {never: they are the history of other objects}
csinodes.storage.k8s.io: {never: nodes register them}
csistoragecapacities.storage.k8s.io: &of_drivers {never: drivers keep them}
events: &events {never: they record what happened}
events.events.k8s.io: *events
ipaddresses.networking.k8s.io: {never: the API server allocates them}
leases.coordination.k8s.io: {never: they are the locks and heartbeats of running programs}
nodes: {never: they register themselves}
resourceslices.resource.k8s.io: *of_drivers
volumeattachments.storage.k8s.io: *of_drivers
