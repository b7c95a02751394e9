# What holds for every Kubernetes kind. The kinds are in kinds.yaml; docs/catalogue.md explains the fields.
provider:
  namespace: hashicorp
  name: kubernetes
  tested: 3.1.0
  supported: ">=3.0.0, <4.0.0"

# Field managers that are no people. k3s and MicroK8s run every controller in one program, `k3s` or `kubelite`.
controllers: [
  api-priority-and-fairness-config-*, cert-manager-*, cloud-controller-manager, clusterrole-aggregation-controller, eks,
  k3s, kube-apiserver, kube-controller-manager, kube-scheduler, kubeadm, kubelet, kubelite,
]
# The managers whose fields a manifest may take over. Any other may be an operator.
peoples_tools: [
  before-first-apply, dashboard, HashiCorp, headlamp*, helm, k9s, kubectl*, Mozilla, node-fetch, oc, Terraform, terraform-provider-*,
]
system_namespaces: [kube-system, kube-public, kube-node-lease]

skips:
  - {at: metadata.deletionTimestamp, because: it is being deleted}
  - {at: [metadata, labels, kubernetes.io/bootstrapping], because: every cluster is bootstrapped with it}
  - {at: [metadata, labels, kube-aggregator.kubernetes.io/automanaged], because: the API server keeps it}
  - {at: [metadata, labels, addonmanager.kubernetes.io/mode], because: the add-on manager keeps it}
  - {at: metadata.name, is: ["system:*", "kubeadm:*", "eks:*"], because: its name is reserved for the cluster itself}
  - {at: [metadata, annotations, meta.helm.sh/release-name], deployer: true, because: "the Helm release {} manages it"}
  - {at: [metadata, labels, app.kubernetes.io/managed-by], is: [Helm], deployer: true, because: Helm manages it}
  - {at: [metadata, annotations, argocd.argoproj.io/tracking-id], deployer: true, because: Argo CD manages it}
  - {at: [metadata, labels, argocd.argoproj.io/instance], deployer: true, because: "the Argo CD application {} manages it"}
  - {at: [metadata, labels, kustomize.toolkit.fluxcd.io/name], deployer: true, because: "the Flux kustomization {} manages it"}

fields:
  server_set:
    - status
    - metadata.generateName
    - metadata.generation
    - metadata.managedFields
    - metadata.resourceVersion
    - metadata.selfLink
    - metadata.uid
    - "**.metadata.creationTimestamp"
    - [metadata, annotations, kubectl.kubernetes.io/last-applied-configuration]
  assigned: [metadata.finalizers]
  defaults:
    - [metadata.annotations, {}]
    - [metadata.finalizers, []]
    - [metadata.labels, {}]

# For a kind with a `pod`, from there.
pod_fields:
  assigned: [nodeName]
  injected: [
    "*containers.volumeMounts", imagePullSecrets, overhead, preemptionPolicy, priority, priorityClassName, serviceAccountName,
    tolerations, volumes,
  ]
  copies:
    serviceAccount: serviceAccountName
  defaults:
    - [dnsPolicy, ClusterFirst]
    - [enableServiceLinks, true]
    - [restartPolicy, Always]
    - [schedulerName, default-scheduler]
    - [securityContext, {}]
    - [terminationGracePeriodSeconds, 30]
    - [volumes, []]
    - [volumes.*.defaultMode, 420]
    - [volumes.ephemeral.volumeClaimTemplate.metadata, {}]
    - [volumes.ephemeral.volumeClaimTemplate.spec.volumeMode, Filesystem]
    - [volumes.hostPath.type, ""]
    - [volumes.projected.sources.serviceAccountToken.expirationSeconds, 3600]
    - ["**.fieldRef.apiVersion", v1]
    - ["**.grpc.service", ""]
    - ["**.httpGet.scheme", HTTP]
    - ["**.resourceFieldRef.divisor", "0"]
    - ["*containers.*Probe.failureThreshold", 3]
    - ["*containers.*Probe.periodSeconds", 10]
    - ["*containers.*Probe.successThreshold", 1]
    - ["*containers.*Probe.timeoutSeconds", 1]
    - ["*containers.ports.protocol", TCP]
    - ["*containers.resources", {}]
    - ["*containers.terminationMessagePath", /dev/termination-log]
    - ["*containers.terminationMessagePolicy", File]
    - ["*containers.volumeMounts", []]

# Where a name stands for an object of a kind. Custom resources mostly follow these conventions too.
# A `name` beside a `kind` needs no line.
links:
  configmaps: ["**.configMap.name", "**.configMapKeyRef.name", "**.configMapRef.name"]
  ingressclasses.networking.k8s.io: ["**.ingressClassName"]
  namespaces: ["**.namespace", ["**", matchLabels, kubernetes.io/metadata.name]]
  persistentvolumeclaims: ["**.claimName"]
  persistentvolumes: [spec.volumeName]
  priorityclasses.scheduling.k8s.io: ["**.priorityClassName"]
  runtimeclasses.node.k8s.io: ["**.runtimeClassName"]
  secrets: ["**.imagePullSecrets.name", "**.*secretRef.name", "**.secret.name", "**.secretKeyRef.name", "**.secretName", secrets.name]
  serviceaccounts: ["**.serviceAccountName", [metadata, annotations, kubernetes.io/service-account.name]]
  services: ["**.backendRefs.name", "**.service.name", "**.serviceName", [metadata, labels, kubernetes.io/service-name]]
  storageclasses.storage.k8s.io: ["**.storageClassName"]
  validatingadmissionpolicies.admissionregistration.k8s.io: [spec.policyName]

# The provider's names for fields, where they are more than the API's in snake case or in the singular.
renamed: {provisioner: storage_provisioner, updateStrategy: strategy}
# Blocks that the provider puts around fields which the API has one level higher.
wrappers: [persistent_volume_source]
# Keys in a manifest that only sound like secrets.
harmless_keys: [key]

code:
  dialect:
    opening_blocks: [metadata]
    name_endings: [name, namespace]
    labels: ["{metadata.name}", "{manifest.metadata.name}"]
    shown_names: [metadata.name, manifest.metadata.name]
    wording:
      place: cluster
      coverage: Every kind that the API server lists is here, or has a note.
      advice:
        denied: Bind a role that may get and list the kind, and run the same command again. With rights in some namespaces only, name them with `--namespace`.
      permissions: >-
        bind a role that may get and list those kinds, or leave them out with --excludes. With rights in some namespaces
        only, name them with --namespace
      sections:
        field_manager: |
          ## Fields that kubectl set

          `force_conflicts` lets Terraform change the fields that kubectl set. It is written only where no controller owns a
          field of the manifest. Removing such a field from a manifest is not enough while kubectl still claims it. After the
          first apply, this drops kubectl's claims on an object, and changes nothing else:

          ```sh
          kubectl get "$KIND" "$NAME" --namespace "$NAMESPACE" --show-managed-fields --output json |
            jq '.metadata.managedFields |= map(select(.manager | startswith("kubectl") | not))' |
            kubectl replace --filename -
          ```
  echoes: {kubernetes_manifest: {attribute: object, of: manifest}}
  # Kubernetes assigns no id that one object uses for another.
  assigned_ids: '[^\s\S]'
  orderings:
    definition: {because: A custom resource needs its definition.}
  selection:
    tags: [metadata.labels, manifest.metadata.labels]
  systems:
    environments:
      - [dev, development, develop]
      - [test, testing, tst]
      - [qa]
      - [uat]
      - [stg, staging, stage]
      - [preprod]
      - [prod, production, prd]
      - [demo]
      - [sandbox, sbx]
    foundations: [cluster, definitions]
    ground: [namespaces]
    acronyms: [api, cpu, csi, db, dns, http, https, id, ip, tls, url]
    tunable: ["*.image", "*.replicas", "*.max_replicas", "*.min_replicas", "*.host", "*.storage"]
  membership:
    tags: [app, app.kubernetes.io/name, app.kubernetes.io/instance, app.kubernetes.io/part-of]
    tool_tags: ["*/managed-by=terra*", "*/managed-by=*tofu", "*/managed-by=pulumi"]
    generic_words: [admin, app, cluster, common, config, default, kube, main, my, shared, system, test]
  leading_keys: [apiVersion, api_version, api_group, kind, metadata, name, namespace, image, key, operator, type, replicas, selector, port, init_container,
    initContainers]
