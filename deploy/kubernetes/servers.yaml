apiVersion: v1
kind: ServiceAccount
metadata:
  name: aether
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: aether
rules:
  - apiGroups: [""]
    resources: [pods]
    verbs: [create, get, list, delete]
  - apiGroups: [""]
    resources: [pods/portforward]
    verbs: [create, get]
  - apiGroups: [""]
    resources: [pods/log, podtemplates]
    verbs: [get]
  - apiGroups: [""]
    resources: [events]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: aether
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: aether }
subjects:
  - { kind: ServiceAccount, name: aether }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: aether
spec:
  replicas: 2
  # A release that must migrate refuses to start beside an older one. See docs/kubernetes.md.
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: aether }
  template:
    metadata:
      labels: { app.kubernetes.io/name: aether }
    spec:
      serviceAccountName: aether
      # Kubernetes would set AETHER_PORT to the service's address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 60900
        runAsGroup: 60900
        fsGroup: 60900
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: aether }
      containers:
        - name: aether
          image: aether
          envFrom:
            - secretRef: { name: aether }
          env:
            - { name: AETHER_RUNTIME, value: kubernetes }
          ports:
            - { name: http, containerPort: 8088 }
            - { name: ssh, containerPort: 2222 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 1
            failureThreshold: 900
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 10
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 2
            timeoutSeconds: 3
          resources:
            requests: { cpu: 500m, memory: 2Gi }
            limits: { memory: 8Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/aether }
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: aether }
        - name: tmp
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: aether
spec:
  selector: { app.kubernetes.io/name: aether }
  ports:
    - { name: http, port: 80, targetPort: http }
    - { name: ssh, port: 2222, targetPort: ssh }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: aether
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app.kubernetes.io/name: aether }
