import { AetherError, messageOf } from '../common/errors.ts';

const UNKNOWN_AUTHORITY = /SELF_SIGNED|^UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)/;
const BAD_CERTIFICATE = /^(ERR_TLS_)?CERT_/;

/** What to tell the user of an error. A refused certificate lies deep among the causes of a failed call. */
export function explain(error: unknown): { message: string; remedy?: string | undefined } {
  for (let cause = error; cause instanceof Error; cause = cause.cause) {
    const code = String((cause as NodeJS.ErrnoException).code);
    const message = `The server's certificate is not trusted: ${cause.message}.`;
    if (UNKNOWN_AUTHORITY.test(code))
      return {
        message,
        remedy: "If a private authority made it, set AETHER_CA_FILE to that one's certificate.",
      };
    if (BAD_CERTIFICATE.test(code))
      return { message, remedy: "Check the server's address, or tell whoever runs it." };
    if (/wrong version number/.test(cause.message))
      return { message: 'The server does not speak HTTPS on that port.', remedy: 'Check its address.' };
  }
  return { message: messageOf(error), remedy: error instanceof AetherError ? error.remedy : undefined };
}
