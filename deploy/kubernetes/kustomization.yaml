apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: aether
resources:
  - namespace.yaml
  - volume.yaml
  - sandboxes.yaml
  - servers.yaml
# Build both from deploy/Dockerfile, push them to your registry, and name them here.
images:
  - name: aether
    newName: registry.example.com/aether
    newTag: 0.1.0
  - name: aether-sandbox
    newName: registry.example.com/aether-sandbox
    newTag: 0.1.0
