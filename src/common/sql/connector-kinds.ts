export const CONNECTOR_KINDS = ['postgres', 'mysql', 'clickhouse', 'opensearch'] as const;
export type ConnectorKind = (typeof CONNECTOR_KINDS)[number];

interface KindFacts {
  label: string;
  /** What its URLs start with. */
  schemes: string[];
  exampleUrl: string;
  port: number;
  /** Where it listens for TLS, if that is elsewhere. */
  tlsPort?: number;
  /** The fields that a connection cannot do without. */
  needs: ('host' | 'database' | 'user')[];
  hasDatabases: boolean;
}

export const KINDS: Record<ConnectorKind, KindFacts> = {
  postgres: {
    label: 'PostgreSQL',
    schemes: ['postgres', 'postgresql'],
    exampleUrl: 'postgres://user:password@host:5432/database',
    port: 5432,
    needs: ['host', 'database', 'user'],
    hasDatabases: true,
  },
  mysql: {
    label: 'MySQL or MariaDB',
    schemes: ['mysql', 'mariadb'],
    exampleUrl: 'mysql://user:password@host:3306/database',
    port: 3306,
    needs: ['host', 'user'],
    hasDatabases: true,
  },
  clickhouse: {
    label: 'ClickHouse',
    schemes: ['clickhouse'],
    exampleUrl: 'clickhouse://user:password@host:8123/database',
    port: 8123,
    tlsPort: 8443,
    needs: ['host'],
    hasDatabases: true,
  },
  opensearch: {
    label: 'OpenSearch',
    schemes: ['opensearch'],
    exampleUrl: 'opensearch://user:password@host:9200',
    port: 9200,
    needs: ['host'],
    hasDatabases: false,
  },
};

export function kindOfUrl(url: string): ConnectorKind | undefined {
  const scheme = /^\s*(\w+):\/\//.exec(url)?.[1]?.toLowerCase() ?? '';
  return CONNECTOR_KINDS.find((kind) => KINDS[kind].schemes.includes(scheme));
}

export function usualPort(kind: ConnectorKind, tls: string): number {
  const { port, tlsPort = port } = KINDS[kind];
  return tls === 'require' || tls === 'verify-full' ? tlsPort : port;
}

/** A connector's settings before any is given. The port follows from the kind and TLS: see `usualPort`. */
export const DEFAULT_CONNECTION = {
  kind: 'postgres',
  host: '',
  database: '',
  user: '',
  tls: 'prefer',
  caCertificate: '',
  readOnly: false,
  timeoutSeconds: 300,
} as const;
