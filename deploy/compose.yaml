# One server, whose runs are containers beside it on the same Linux host.
#   docker compose -f deploy/compose.yaml up -d && docker compose -f deploy/compose.yaml logs
name: aether
services:
  aether:
    image: aether
    build: { context: .., dockerfile: deploy/Dockerfile }
    restart: unless-stopped
    stop_grace_period: 45s
    # Docker's socket is as good as root anyway. Sandboxes get neither it nor root.
    user: root
    ports:
      - 127.0.0.1:8088:8088
      - 127.0.0.1:2222:2222
    env_file:
      - { path: aether.env, required: false }
    environment:
      AETHER_RUNTIME: docker
      AETHER_DATA_DIR: ${STATE_DIR:-/var/lib/aether}/data
    volumes:
      - ${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock
      # The same path on both sides, since Docker mounts its folders into sandboxes by the server's paths.
      - ${STATE_DIR:-/var/lib/aether}:${STATE_DIR:-/var/lib/aether}
    healthcheck:
      test:
        [
          CMD,
          node,
          -e,
          "fetch('http://127.0.0.1:8088/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))",
        ]
      interval: 30s
