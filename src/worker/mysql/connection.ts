import { connect } from 'node:net';
import mysql, { type Connection, type TypeCast } from 'mysql2';
import type { Source } from '../../common/results/tasks.ts';
import { NoTls } from '../sources/session.ts';

/** The driver would make objects of these, which lose some of what they hold. */
const keepingBytes: TypeCast = (field, next) =>
  field.type === 'GEOMETRY' || field.type === 'VECTOR' ? field.buffer() : next();

export function openConnection(source: Source, timeoutMs: number): Promise<Connection> {
  const { host, address, port, user, password, tls, caCertificate } = source;
  const verifies = tls === 'verify-full';
  const socket = connect({ host: address, port, noDelay: true, keepAlive: true });
  const connection = mysql.createConnection({
    host,
    port,
    // Where the host is an IP address, the driver gives Node no name to check the certificate against but this.
    stream: Object.assign(socket, { _host: host }),
    user,
    password,
    database: source.database || undefined,
    ssl:
      tls === 'disable'
        ? undefined
        : { rejectUnauthorized: verifies, verifyIdentity: verifies, ca: caCertificate || undefined },
    // Without the first a server cannot ask for this machine's files. The second would reserve the names of functions.
    flags: ['-LOCAL_FILES', '-IGNORE_SPACE'],
    connectTimeout: timeoutMs,
    connectAttributes: { program_name: 'Aether' },
    charset: 'UTF8MB4_GENERAL_CI',
    rowsAsArray: true,
    supportBigNumbers: true,
    bigNumberStrings: true,
    dateStrings: true,
    jsonStrings: true,
    typeCast: keepingBytes,
  });
  return new Promise((resolve, reject) => {
    connection.on('connect', () => resolve(connection));
    connection.on('error', (error) => {
      socket.destroy();
      reject(error.code === 'HANDSHAKE_NO_SSL_SUPPORT' ? new NoTls() : error);
    });
  });
}

/** Runs a statement of Aether's own. */
export function ask<Answer = string[][]>(connection: Connection, sql: string): Promise<Answer> {
  return new Promise((resolve, reject) => {
    connection.query(sql, (error, answer) => (error ? reject(error) : resolve(answer as Answer)));
  });
}
