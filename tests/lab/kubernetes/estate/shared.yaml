apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: disk.example.com}
spec: {attachRequired: false}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: important}
value: 1000
description: 'Runs "first": ${not_a_variable}'
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: public}
spec: {controller: example.com/ingress}
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandboxed}
handler: runsc
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: auditor}
rules:
  - {apiGroups: [""], resources: [pods, services], verbs: [list, get]}
  - {nonResourceURLs: [/metrics], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: auditors}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: auditor}
subjects: [{apiGroup: rbac.authorization.k8s.io, kind: Group, name: auditors}]
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: archive}
spec:
  capacity: {storage: 5Gi}
  accessModes: [ReadWriteMany]
  nfs: {server: files.example.com, path: /archive}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: few-replicas}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  validations: [{expression: "object.spec.replicas <= 50"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: few-replicas}
spec: {policyName: few-replicas, validationActions: [Warn]}
---
# The two webhooks match nothing that exists, so neither is ever called.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: checks}
webhooks:
  - name: checks.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {namespace: tools, name: legacy-db, path: /check}}
    rules: [{apiGroups: [absent.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: edits}
webhooks:
  - name: edits.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Ignore
    clientConfig: {url: "https://127.0.0.1:1/edit"}
    rules: [{apiGroups: [absent.example.com], apiVersions: [v1], operations: [CREATE], resources: [things]}]
---
apiVersion: v1
kind: Namespace
metadata:
  name: tools
  labels: {pod-security.kubernetes.io/warn: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: tools}
automountServiceAccountToken: false
---
apiVersion: v1
kind: Secret
metadata: {name: keystore, namespace: tools}
data: {store: /wD+AQ==, passphrase: Q0FOQVJZLWtleXN0b3Jl}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: scripts, namespace: tools}
data:
  run.sh: |
    #!/bin/sh
    echo "${HOME} %{ if } 日本語"
    EOT
  settings.json: '{"retries":3}'
binaryData: {logo.png: iVBORw0KGgo=}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: archive, namespace: tools}
spec:
  accessModes: [ReadWriteMany]
  storageClassName: ""
  volumeName: archive
  resources: {requests: {storage: 5Gi}}
---
apiVersion: v1
kind: Service
metadata: {name: legacy-db, namespace: tools}
spec:
  type: NodePort
  ports: [{port: 5432, nodePort: 30432}]
---
apiVersion: v1
kind: Endpoints
metadata: {name: legacy-db, namespace: tools}
subsets: [{addresses: [{ip: 192.0.2.10}], ports: [{port: 5432}]}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: logs, namespace: tools}
spec:
  selector: {matchLabels: {app: logs}}
  template:
    metadata: {labels: {app: logs}}
    spec:
      tolerations: [{operator: Exists, effect: NoSchedule}]
      securityContext: {runAsNonRoot: true, runAsUser: 1000}
      containers:
        - name: logs
          image: example.com/logs:2.1
          securityContext: {readOnlyRootFilesystem: true}
          volumeMounts: [{name: logs, mountPath: /logs, readOnly: true}, {name: scripts, mountPath: /scripts}]
      volumes:
        - {name: logs, hostPath: {path: /var/log}}
        - {name: scripts, configMap: {name: scripts, defaultMode: 0o555}}
---
# The typed resource has no `hostUsers`.
apiVersion: apps/v1
kind: Deployment
metadata: {name: builder, namespace: tools}
spec:
  replicas: 1
  selector: {matchLabels: {app: builder}}
  template:
    metadata: {labels: {app: builder}}
    spec:
      hostUsers: false
      runtimeClassName: sandboxed
      containers:
        - name: builder
          image: example.com/builder:1.0
          env: [{name: PASSPHRASE, valueFrom: {secretKeyRef: {name: keystore, key: passphrase}}}]
---
apiVersion: v1
kind: ReplicationController
metadata: {name: old, namespace: tools}
spec:
  replicas: 0
  selector: {app: old}
  template:
    metadata: {labels: {app: old}}
    spec: {containers: [{name: old, image: "example.com/old:0.9"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: tools}
spec:
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      containers: [{name: migrate, image: "example.com/migrate:3", args: [up]}]
