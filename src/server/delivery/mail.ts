import { AetherError, messageOf } from '../../common/errors.ts';
import type { Config, Platform } from '../platform/index.ts';
import { htmlOf, linkOf, type Message, Refusal, textOf } from './message.ts';

const PATIENCE_MS = 20_000;

/** The addresses that a mail did not reach, although it reached others. */
export interface Shortfall {
  refused: string[];
  /** Worth another try. */
  deferred: string[];
}

interface SmtpFailure {
  responseCode?: number | undefined;
  rejectedErrors?: SmtpFailure[] | undefined;
}

function isFinal({ responseCode = 0, rejectedErrors }: SmtpFailure): boolean {
  return rejectedErrors?.every(isFinal) ?? responseCode >= 500;
}

export function requireMailServer({ smtpUrl }: Config): string {
  if (smtpUrl) return smtpUrl;
  throw new AetherError('unavailable', 'This server cannot send email.', {
    remedy: 'Whoever runs it can set AETHER_SMTP_URL.',
  });
}

/** The mail server's address is the operator's own setting, so it does not pass the outbound guard. */
export async function sendMail(
  { config, url: origin }: Pick<Platform, 'config' | 'url'>,
  id: string,
  to: string[],
  message: Message,
): Promise<Shortfall> {
  const { createTransport } = await import('nodemailer');
  const url = new URL(requireMailServer(config));
  const host = config.baseDomain ?? new URL(origin).hostname;
  // Without this, whoever is in between could hide the offer of TLS and be given the password.
  if (url.password && !url.searchParams.has('requireTLS')) url.searchParams.set('requireTLS', 'true');
  const transport = createTransport({
    url: url.href,
    connectionTimeout: PATIENCE_MS,
    greetingTimeout: PATIENCE_MS,
    socketTimeout: PATIENCE_MS,
  });
  const sending = transport.sendMail({
    from: config.smtpFrom ?? { name: 'Aether', address: `aether@${host}` },
    to: to.map((address) => ({ name: '', address })),
    subject: message.subject,
    messageId: `<${id}@${host}>`,
    headers: { 'auto-submitted': 'auto-generated' },
    text: [...textOf(message), linkOf(message, origin)].filter(Boolean).join('\n\n'),
    html: htmlOf(message, origin),
    attachments: message.attachments?.map(({ base64, ...file }) => ({
      ...file,
      content: base64,
      encoding: 'base64',
    })),
  });
  const { rejected = [], rejectedErrors = [] } = await sending.catch((error: SmtpFailure) => {
    throw new (isFinal(error) ? Refusal : Error)(`The mail server did not take it: ${messageOf(error)}`);
  });
  const deferred = rejectedErrors.flatMap((error) => (isFinal(error) ? [] : (error.recipient ?? [])));
  return { refused: rejected.filter((address) => !deferred.includes(address)), deferred };
}
