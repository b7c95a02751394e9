apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: backups.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: backups, singular: backup, kind: Backup, shortNames: [bk]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                claimName: {type: string}
                keep: {type: integer, default: 7}
                options: {type: object, x-kubernetes-preserve-unknown-fields: true}
                password: {type: string}
                schedule: {type: string}
                secretKeyRef: {type: object, properties: {name: {type: string}, key: {type: string}}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
