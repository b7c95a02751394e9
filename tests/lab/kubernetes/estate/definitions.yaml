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
                # As deep as an operator's schemas are.
                template:
                  {type: object, properties: {a: {type: object, properties: {b: {type: object, properties: {c:
                  {type: object, properties: {d: {type: object, properties: {e: {type: object, properties: {f:
                  {type: object, properties: {g: {type: object, properties: {h: {type: object, properties: {i:
                  {type: object, properties: {j: {type: object, properties: {k: {type: object, properties: {l:
                  {type: string}}}}}}}}}}}}}}}}}}}}}}}}}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
