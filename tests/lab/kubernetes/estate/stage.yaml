apiVersion: v1
kind: Namespace
metadata:
  name: shop-$stage
  labels: {team: shop, stage: $stage}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: compute, namespace: shop-$stage}
spec: {hard: {pods: "40", requests.storage: 100Gi}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: containers, namespace: shop-$stage}
spec:
  limits: [{type: Container, default: {memory: 256Mi}, defaultRequest: {memory: 128Mi}}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: web, namespace: shop-$stage, labels: {app: web}}
data: {LOG_LEVEL: $log_level, PUBLIC_URL: "https://$stage.shop.example.com"}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: shop-$stage, labels: {app: db}}
stringData: {password: CANARY-db-$stage}
---
apiVersion: v1
kind: Secret
metadata: {name: registry, namespace: shop-$stage}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths":{"example.com":{"password":"CANARY-registry-$stage"}}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web, namespace: shop-$stage}
imagePullSecrets: [{name: registry}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: config-reader, namespace: shop-$stage}
rules: [{apiGroups: [""], resources: [configmaps], verbs: [watch, get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: web, namespace: shop-$stage}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: config-reader}
subjects: [{kind: ServiceAccount, name: web, namespace: shop-$stage}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: uploads, namespace: shop-$stage}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  resources: {requests: {storage: $storage}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop-$stage, labels: {app: web}}
spec:
  replicas: $replicas
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      serviceAccountName: web
      priorityClassName: important
      initContainers: [{name: wait, image: example.com/wait, command: [wait-for, "db:5432"]}]
      containers:
        - name: web
          image: example.com/shop/web:$version
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: web}}]
          env:
            - {name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
            - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: API_TOKEN, value: CANARY-token-$stage}
          resources: {requests: {cpu: 100m}}
          readinessProbe: {httpGet: {path: /ready, port: 8080}, periodSeconds: 5}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: uploads, mountPath: /uploads}, {name: scratch, mountPath: /tmp}]
      volumes:
        - {name: uploads, persistentVolumeClaim: {claimName: uploads}}
        - {name: scratch, emptyDir: {}}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop-$stage}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: $replicas
  maxReplicas: 6
  metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 70}}}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop-$stage}
spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop-$stage, labels: {app: web}}
spec: {selector: {app: web}, ports: [{name: http, port: 80, targetPort: http}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web, namespace: shop-$stage}
spec:
  ingressClassName: public
  rules:
    - host: $stage.shop.example.com
      http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}
---
apiVersion: v1
kind: Service
metadata: {name: db, namespace: shop-$stage, labels: {app: db}}
spec: {clusterIP: None, selector: {app: db}, ports: [{port: 5432}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop-$stage, labels: {app: db}}
spec:
  serviceName: db
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: db
          image: postgres:17
          envFrom: [{secretRef: {name: db}}]
          volumeMounts: [{name: data, mountPath: /data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], storageClassName: fast, resources: {requests: {storage: $storage}}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: db, namespace: shop-$stage}
spec:
  podSelector: {matchLabels: {app: db}}
  ingress: [{from: [{podSelector: {matchLabels: {app: web}}}, {namespaceSelector: {}}], ports: [{port: 5432}]}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: report, namespace: shop-$stage}
spec:
  schedule: "0 3 29 2 *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: OnFailure
          containers: [{name: report, image: "example.com/shop/web:$version", args: [report]}]
---
apiVersion: example.com/v1
kind: Backup
metadata: {name: nightly, namespace: shop-$stage, labels: {app: db}}
spec:
  claimName: uploads
  schedule: "0 1 * * *"
  password: CANARY-backup-$stage
  secretKeyRef: {name: db, key: password}
