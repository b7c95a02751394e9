# Settings that are easy to lose, in a namespace of their own.
apiVersion: v1
kind: Namespace
metadata: {name: 9-lives, annotations: {owner: "a \"team\" <b>"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: everything, namespace: 9-lives, annotations: {example.com/note: "two\nlines"}}
spec:
  replicas: 0
  minReadySeconds: 5
  revisionHistoryLimit: 0
  strategy: {rollingUpdate: {maxUnavailable: 0}}
  selector: {matchExpressions: [{key: app, operator: In, values: [b, a]}]}
  template:
    metadata: {labels: {app: a, app.kubernetes.io/name: a}, annotations: {prometheus.io/port: "9090"}}
    spec:
      terminationGracePeriodSeconds: 0
      enableServiceLinks: false
      automountServiceAccountToken: true
      nodeSelector: {kubernetes.io/os: linux}
      hostAliases: [{ip: 192.0.2.1, hostnames: [one]}]
      dnsConfig: {options: [{name: ndots, value: "2"}]}
      securityContext: {fsGroup: 0, supplementalGroups: [20, 10], seccompProfile: {type: RuntimeDefault}}
      tolerations: [{key: spot, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]
      topologySpreadConstraints:
        - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: a}}}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 10, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: a}}}}
      initContainers: [{name: sidecar, image: "proxy:1", restartPolicy: Always}]
      containers:
        - name: one
          image: one:latest
          imagePullPolicy: IfNotPresent
          args: ["", "--flag=$(EMPTY)"]
          env:
            - {name: EMPTY, value: ""}
            - {name: OPTIONAL, valueFrom: {configMapKeyRef: {name: flags-b, key: enabled, optional: true}}}
            - {name: LIMIT, valueFrom: {resourceFieldRef: {resource: limits.memory}}}
          ports: [{containerPort: 53, protocol: UDP}, {containerPort: 53}]
          resources: {limits: {memory: 1Gi, cpu: "0.5"}}
          livenessProbe: {exec: {command: ["true"]}, failureThreshold: 1}
          startupProbe: {tcpSocket: {port: 53}, initialDelaySeconds: 3}
          lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
          securityContext: {runAsUser: 0}
        - {name: two, image: "two:2", securityContext: {allowPrivilegeEscalation: false}, readinessProbe: {grpc: {port: 9000}}}
      volumes:
        - {name: memory, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
        - {name: tls, secret: {secretName: blank, defaultMode: 256, items: [{key: a, path: a, mode: 288}]}}
        - name: all
          projected:
            sources:
              - configMap: {name: flags-a}
              - serviceAccountToken: {path: token, audience: vault}
              - downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: by-hand, namespace: 9-lives}
spec:
  replicas: 0
  serviceName: elsewhere
  podManagementPolicy: Parallel
  updateStrategy: {type: OnDelete}
  selector: {matchLabels: {app: s}}
  template: {metadata: {labels: {app: s}}, spec: {containers: [{name: s, image: "s:1"}]}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: surging, namespace: 9-lives}
spec:
  updateStrategy: {rollingUpdate: {maxUnavailable: 0, maxSurge: 10%}}
  selector: {matchLabels: {app: d}}
  template: {metadata: {labels: {app: d}}, spec: {hostNetwork: true, containers: [{name: d, image: "d:1", ports: [{containerPort: 9100}]}]}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: bare, namespace: 9-lives}
spec:
  replicas: 0
  selector: {matchLabels: {app: r}}
  template: {metadata: {labels: {app: r}}, spec: {containers: [{name: r, image: "r:1"}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: mounted, namespace: 9-lives}
spec:
  containers: [{name: p, image: "p:1", volumeMounts: [{name: a, mountPath: /a}], resources: {limits: {cpu: "1"}}}]
  volumes: [{name: a, configMap: {name: flags-c}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: paused, namespace: 9-lives}
spec:
  schedule: "@daily"
  timeZone: Asia/Tokyo
  suspend: true
  successfulJobsHistoryLimit: 0
  jobTemplate:
    spec: {backoffLimit: 0, ttlSecondsAfterFinished: 0, template: {spec: {restartPolicy: Never, containers: [{name: c, image: "c:1"}]}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: held, namespace: 9-lives}
spec:
  suspend: true
  template: {metadata: {labels: {app: j}}, spec: {restartPolicy: Never, containers: [{name: j, image: "j:1"}]}}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: flags-a, namespace: 9-lives}, data: {enabled: "true", size: "010"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: flags-b, namespace: 9-lives}, data: {enabled: "false", size: "1.0"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: flags-c, namespace: 9-lives}, data: {enabled: "null", size: ""}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: flags-d, namespace: 9-lives}, data: {enabled: "yes", size: "1e3"}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: nothing, namespace: 9-lives}, immutable: true}
  - {apiVersion: v1, kind: Secret, metadata: {name: blank, namespace: 9-lives}, stringData: {a: "", b: "CANARY-${b}\n", c: "CANARY-${b}\n"}}
---
apiVersion: v1
kind: Service
metadata: {name: balanced, namespace: 9-lives}
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  healthCheckNodePort: 30999
  sessionAffinity: ClientIP
  loadBalancerSourceRanges: [192.0.2.0/24]
  selector: {app: a}
  ports: [{name: udp, port: 53, protocol: UDP, nodePort: 30053}, {name: tcp, port: 54, targetPort: 53, nodePort: 30054}]
---
apiVersion: v1
kind: Service
metadata: {name: alias, namespace: 9-lives}
spec: {type: ExternalName, externalName: db.example.com}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside, namespace: 9-lives, labels: {kubernetes.io/service-name: alias}}
addressType: IPv4
endpoints: [{addresses: [192.0.2.7]}]
ports: [{port: 80}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: rewritten, namespace: 9-lives, annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}}
spec:
  tls: [{hosts: [a.example.com], secretName: blank}]
  defaultBackend: {service: {name: balanced, port: {name: tcp}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: deny-all, namespace: 9-lives}
spec: {podSelector: {}, policyTypes: [Ingress, Egress]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: allow-all, namespace: 9-lives}
spec:
  podSelector: {}
  ingress: [{}]
  egress: [{to: [{ipBlock: {cidr: 0.0.0.0/0, except: [10.0.0.0/8]}}], ports: [{port: 1000, endPort: 2000}, {protocol: UDP}]}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: all-pods, namespace: 9-lives}
spec: {minAvailable: 50%, selector: {}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: queue, namespace: 9-lives}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: by-hand}
  maxReplicas: 4
  metrics: [{type: External, external: {metric: {name: depth}, target: {type: AverageValue, averageValue: "30"}}}]
  behavior: {scaleDown: {stabilizationWindowSeconds: 60}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: scoped, namespace: 9-lives}
spec: {hard: {pods: "0"}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [high]}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: "odd:name", namespace: 9-lives}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: viewers, namespace: 9-lives}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: User, name: ann@example.com}, {kind: ServiceAccount, name: default}]
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: free-form, namespace: 9-lives}
spec: {keep: 0, options: {ratio: 0.25, steps: [1, two, {three: [3]}], empty: {}}}
