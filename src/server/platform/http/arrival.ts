// Who sent a request, and to which address. Nothing else reads a forwarded header.
import type { IncomingMessage } from 'node:http';
import type { TLSSocket } from 'node:tls';
import ipaddr from 'ipaddr.js';
import type { Config } from '../config.ts';
import { originOfSlug, slugOfHost } from '../org-hosts.ts';

/** The other end of an HTTP connection, whatever a proxy says of who is behind it. */
export interface Peer {
  address: string;
  /** The Host header. */
  host: string;
  /** Whether it is a trusted proxy, or the request bears the marks of any other. */
  isRelayed: boolean;
}

export interface Arrival {
  peer: Peer;
  /** The client's network address. */
  address: string;
  /** The host that the client asked for, with its port if it gave one. The client chooses it freely. */
  host: string;
  /** The org whose subdomain that is. */
  orgSlug: string | undefined;
  /** Whether the client came over HTTPS. */
  isSecure: boolean;
  /** For links in the answer to this client. A link for anyone else starts with `platform.url`. */
  origin: string;
}

const PROXY_MARK = /^(forwarded|via|x-forwarded-.*|x-real-ip)$/;
const HOST = /^([\w.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/i;
/** Some load balancers write the client's port too. */
const WITH_PORT = /^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/;

export function arrivalOf({ socket, headers }: IncomingMessage, config: Config): Arrival {
  const peerAddress = addressIn(socket.remoteAddress ?? '') ?? '';
  const isProxy = isTrusted(peerAddress, config);
  const forwarded = (name: string): string[] =>
    isProxy ? (String(headers[`x-forwarded-${name}`] ?? '').match(/[^\s,]+/g) ?? []) : [];

  // Each proxy appends the address that it saw. What stands before the first stranger is that stranger's word.
  let address = peerAddress;
  for (const hop of forwarded('for').reverse().map(addressIn)) {
    if (!hop || !isTrusted(address, config)) break;
    address = hop;
  }
  const host = ([forwarded('host')[0], headers.host].find(isHost) ?? 'localhost').toLowerCase();
  const scheme = forwarded('proto')[0] ?? ((socket as TLSSocket).encrypted ? 'https' : 'http');
  const isSecure = /^(https|wss)$/i.test(scheme);
  const isRelayed = isProxy || Object.keys(headers).some((name) => PROXY_MARK.test(name));
  const orgSlug = slugOfHost(config, host);
  return {
    peer: { address: peerAddress, host: headers.host ?? '', isRelayed },
    address,
    host,
    orgSlug,
    isSecure,
    origin: config.publicUrl
      ? originOfSlug(config, config.publicUrl, orgSlug)
      : new URL(`${isSecure ? 'https' : 'http'}://${host}`).origin,
  };
}

/** One spelling for each address, so that a limit counts it once. */
function addressIn(text: string): string | undefined {
  const bare = text.replace(WITH_PORT, '$1$2');
  return ipaddr.isValid(bare) ? ipaddr.process(bare).toString() : undefined;
}

function isTrusted(address: string, { trustedProxies }: Config): boolean {
  if (trustedProxies.length === 0 || !address) return false;
  return ipaddr.subnetMatch(ipaddr.parse(address), { trusted: trustedProxies }, 'other') === 'trusted';
}

function isHost(text: string | undefined): boolean {
  return text !== undefined && HOST.test(text) && URL.canParse(`http://${text}`);
}
