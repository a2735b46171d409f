# For Aether alone: its servers may start, enter and delete any pod here.
apiVersion: v1
kind: Namespace
metadata:
  name: aether
  labels:
    pod-security.kubernetes.io/enforce: restricted
