// A push service and the devices behind it, written from RFC 8291 and RFC 8292 with nothing but node:crypto.
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

const bytesOf = (text: string) => Buffer.from(text, 'base64url');

export function createDevice() {
  const own = createECDH('prime256v1');
  const publicKey = own.generateKeys();
  const auth = randomBytes(16);

  function decrypt(body: Buffer) {
    const salt = body.subarray(0, 16);
    const sender = body.subarray(21, 21 + body[20]);
    const record = body.subarray(21 + sender.length);
    const info = Buffer.concat([Buffer.from('WebPush: info\0'), publicKey, sender]);
    const secret = Buffer.from(hkdfSync('sha256', own.computeSecret(sender), auth, info, 32));
    const derive = (what: string, length: number) =>
      Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${what}\0`, length));
    const decipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
    decipher.setAuthTag(record.subarray(-16));
    const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
    return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
  }

  return { keys: { p256dh: publicKey.toString('base64url'), auth: auth.toString('base64url') }, decrypt };
}

function isSignedBy(publicKey: string, authorization: string, audience: string) {
  const [, header, claims, signature, named] = /^vapid t=(.+)\.(.+)\.(.+), k=(.+)$/.exec(authorization) ?? [];
  if (named !== publicKey) return false;
  const [x, y] = [1, 33].map((start) => bytesOf(publicKey).toString('base64url', start, start + 32));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const { aud, exp, sub } = JSON.parse(bytesOf(claims).toString());
  const hoursLeft = (exp * 1000 - Date.now()) / 3_600_000;
  const signed = Buffer.from(`${header}.${claims}`);
  return (
    verify('sha256', signed, { key, dsaEncoding: 'ieee-p1363' }, bytesOf(signature)) &&
    aud === audience &&
    /^(mailto|https):/.test(sub) &&
    hoursLeft > 0 &&
    hoursLeft <= 24
  );
}

/** On loopback. `host` is the name that endpoints are given under. */
export async function startPushService(host = '127.0.0.1') {
  const devices = new Map<string, ReturnType<typeof subscribe>>();
  const server = createServer(async (request, response) => {
    const device = devices.get(request.url ?? '');
    const body = await buffer(request);
    if (!device) return response.writeHead(404).end();
    device.attempts++;
    const { authorization = '', ttl, 'content-encoding': encoding } = request.headers;
    if (!isSignedBy(device.publicKey, authorization, origin)) return response.writeHead(403).end();
    if (!ttl || encoding !== 'aes128gcm' || body.length > 4096) return response.writeHead(400).end();
    if (device.status === 201) device.received.push(device.decrypt(body));
    response.writeHead(device.status).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://${host}:${(server.address() as AddressInfo).port}`;

  /** As a browser subscribes: for one sender's key. Set `status` to have the service answer with it. */
  function subscribe(publicKey: string) {
    const { keys, decrypt } = createDevice();
    const path = `/${randomBytes(8).toString('hex')}`;
    const subscription = { endpoint: origin + path, keys };
    const device = { subscription, publicKey, decrypt, status: 201, attempts: 0, received: [] as unknown[] };
    devices.set(path, device);
    return device;
  }

  return { subscribe, stop: () => server.close() };
}
