import { createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { listen } from './listening.ts';

/** A real SMTP server on loopback. Put `env` in a server's settings. `refuse` gives the code for an address. */
export async function startSmtp(options = {}) {
  const mails = [];
  const control = { refuse: (_address) => 0 };
  const smtp = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    onRcptTo({ address }, _session, done) {
      const responseCode = control.refuse(address);
      done(responseCode ? Object.assign(new Error('Not now'), { responseCode }) : undefined);
    },
    async onData(stream, { envelope }, done) {
      mails.push({
        ...(await simpleParser(stream)),
        recipients: envelope.rcptTo.map(({ address }) => address),
      });
      done();
    },
    ...options,
  });
  const { port, stop } = await listen(smtp.server);
  return { mails, control, port, env: { AETHER_SMTP_URL: `smtp://127.0.0.1:${port}` }, stop };
}

/** Takes webhook posts, answering with each of `statuses` and then with 200. */
export async function startReceiver() {
  const posts = [];
  const statuses = [];
  const { port, stop } = await listen(
    createServer(async (request, response) => {
      const raw = await text(request);
      const { headers } = request;
      const signed = `v0:${headers['aether-timestamp']}:${raw}`;
      const isSignedWith = (secret) =>
        headers['aether-signature'] === `v0=${createHmac('sha256', secret).update(signed).digest('hex')}`;
      posts.push({ headers, body: JSON.parse(raw), isSignedWith });
      response.writeHead(statuses.shift() ?? 200).end('ok');
    }),
  );
  return { posts, statuses, url: `http://127.0.0.1:${port}/services/private-path`, stop };
}
