# From the top of a checkout:
#   docker build -f deploy/Dockerfile -t aether .
#   docker build -f deploy/Dockerfile -t aether-sandbox --target sandbox .    (only Kubernetes needs this one)
ARG BASE=node:24-trixie-slim

FROM ${BASE} AS sandbox
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      build-essential ca-certificates curl fakeroot gh git jq less openssh-client pkg-config \
      procps python3 python3-pip python3-venv ripgrep unzip \
    && rm -rf /var/lib/apt/lists
RUN npm install --prefix /aether --cache /tmp/npm @lydell/node-pty@1.1.0 && rm -rf /tmp/npm

FROM sandbox AS build
WORKDIR /opt/aether
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts && rm -rf node_modules/better-sqlite3/deps

FROM ${BASE} AS server
RUN apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
      ca-certificates git openssh-client tini \
    && rm -rf /var/lib/apt/lists \
    && groupadd --gid 60900 aether \
    && useradd --uid 60900 --gid 60900 --create-home --home-dir /var/lib/aether aether \
    && ln -s /opt/aether/dist/aether.js /usr/local/bin/aether
COPY --from=build /opt/aether/package.json /opt/aether/
COPY --from=build /opt/aether/node_modules /opt/aether/node_modules
COPY --from=build /opt/aether/dist /opt/aether/dist
ENV AETHER_DATA_DIR=/var/lib/aether/data AETHER_HOST=0.0.0.0
USER 60900:60900
EXPOSE 8088 2222
ENTRYPOINT ["tini", "--", "aether"]
CMD ["serve"]
