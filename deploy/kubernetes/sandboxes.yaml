# Each sandbox's pod is made from this. A node selector, tolerations or pull secrets go here too.
apiVersion: v1
kind: PodTemplate
metadata:
  name: aether-sandbox
template:
  metadata:
    annotations:
      cluster-autoscaler.kubernetes.io/safe-to-evict: "false"
  spec:
    securityContext:
      runAsNonRoot: true
      seccompProfile: { type: RuntimeDefault }
    containers:
      - name: sandbox
        image: aether-sandbox
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: { drop: [ALL] }
        resources:
          # A workspace may set its own memory limit, from 256 MiB up. Kubernetes refuses one below the request.
          requests: { cpu: 100m, memory: 256Mi }
          limits: { cpu: "4", memory: 4Gi }
        volumeMounts:
          # Where the servers have the volume. A pod gets only its own folders of it.
          - { name: data, mountPath: /var/lib/aether }
    volumes:
      - name: data
        persistentVolumeClaim: { claimName: aether }
---
# Nothing reaches a sandbox, and it reaches nothing but what the policies below add.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: aether-sandbox
spec:
  podSelector:
    matchExpressions:
      - { key: aether/network, operator: Exists }
  policyTypes: [Ingress, Egress]
---
# The default: names, and HTTP and HTTPS to public addresses. Add a rule for each private host that runs may use.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: aether-sandbox-public
spec:
  podSelector:
    matchExpressions:
      - { key: aether/network, operator: In, values: [public, open] }
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: kube-system }
          podSelector:
            matchLabels: { k8s-app: kube-dns }
      ports:
        - { protocol: UDP, port: 53 }
        - { protocol: TCP, port: 53 }
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except:
              - 10.0.0.0/8
              - 100.64.0.0/10
              - 168.63.129.16/32
              - 169.254.0.0/16
              - 172.16.0.0/12
              - 192.0.0.0/24
              - 192.168.0.0/16
              - 198.18.0.0/15
              - 224.0.0.0/3
        - ipBlock: { cidr: 2000::/3 }
      ports:
        - { protocol: TCP, port: 80 }
        - { protocol: TCP, port: 443 }
---
# The network `runtime`, which only the platform admin may choose: any port of any address but a cloud's metadata.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: aether-sandbox-open
spec:
  podSelector:
    matchLabels: { aether/network: open }
  policyTypes: [Egress]
  egress:
    - to:
        - namespaceSelector: {}
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [100.100.100.200/32, 168.63.129.16/32, 169.254.0.0/16]
        - ipBlock: { cidr: 2000::/3 }
