# Repositories, homes and checkouts. docs/replicas.md says what the volume must guarantee.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: aether
spec:
  accessModes: [ReadWriteMany]
  # storageClassName: nfs
  resources:
    requests:
      storage: 500Gi
