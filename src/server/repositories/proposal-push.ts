// A push to a mirrored base goes to a proposal branch. Git is asked for that branch, and its report is
// then put in the terms that the client asked in.
import type { Bytes } from './git.ts';
import { FLUSH, NO_COMMIT, packetLine, splitPackets } from './packet-lines.ts';

export interface Diversion {
  /** The ref that the client named, and the one that takes its commit. */
  asked: string;
  ref: string;
  commit: string;
}

const REPORT_BAND = 1;

function noticeOf({ asked, ref }: Diversion): string {
  return `${shortName(asked)} follows a remote, so it has not moved. Your commits are on ${shortName(ref)}.`;
}

/** Git's answer to a diverted push, as the client expects it. It is short, and so is read whole. */
export async function* reportDiverted(answer: Bytes, diversion: Diversion, capabilities: string[]): Bytes {
  const chunks: Uint8Array[] = [];
  for await (const chunk of answer) chunks.push(chunk);
  const packets = splitPackets(Buffer.concat(chunks));
  const hasBands = capabilities.includes('side-band-64k');
  const isReport = (packet: Buffer): boolean => packet[0] === REPORT_BAND;
  const report = hasBands
    ? splitPackets(Buffer.concat(packets.filter(isReport).map((packet) => packet.subarray(1))))
    : packets;
  const statuses = report.map(String);
  const lines = statuses.flatMap((line) => reword(line, diversion, capabilities)).map(packetLine);
  if (lines.length > 0) lines.push(FLUSH);
  if (!hasBands) return yield Buffer.from(lines.join(''));

  const remarks = packets.filter((packet) => !isReport(packet)).map(String);
  if (statuses.includes(`ok ${diversion.ref}\n`)) remarks.push(`\x02${noticeOf(diversion)}\n`);
  yield Buffer.from([...remarks, ...lines.map((line) => `\x01${line}`)].map(packetLine).join('') + FLUSH);
}

function reword(line: string, diversion: Diversion, capabilities: string[]): string[] {
  const { asked, ref, commit } = diversion;
  if (line.startsWith(`ng ${ref} `)) return [`ng ${asked}${line.slice(`ng ${ref}`.length)}`];
  if (line !== `ok ${ref}\n`) return [line];
  // An older client would take `ok` to mean that the base has moved.
  if (!capabilities.includes('report-status-v2')) return [`ng ${asked} ${noticeOf(diversion)}\n`];
  return [
    `ok ${asked}\n`,
    `option refname ${ref}\n`,
    `option old-oid ${NO_COMMIT}\n`,
    `option new-oid ${commit}\n`,
  ];
}

function shortName(ref: string): string {
  return ref.slice('refs/heads/'.length);
}
