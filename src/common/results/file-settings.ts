import * as z from 'zod';

export const MAX_FILE_BYTES = 2 * 1024 ** 3;

/** How to read a file. Whatever is left out is worked out from the whole file. */
export const fileSettings = z.object({
  separator: z.enum([',', ';', 'tab', '|']).optional().describe('What stands between fields'),
  header: z.boolean().optional().describe('Whether the first row names the columns'),
  skipRows: z.int().min(0).max(10_000).optional().describe('Rows above the table to leave out'),
  decimal: z.enum(['.', ',']).optional().describe('The decimal mark'),
  dateOrder: z.enum(['dmy', 'mdy']).optional().describe('Whether 03/04/2024 has the day or the month first'),
  encoding: z.enum(['utf-8', 'utf-16le', 'utf-16be', 'windows-1252']).optional(),
});
export type FileSettings = z.infer<typeof fileSettings>;

/** Something to know about how a file was read: what was left out, or kept as text for being ambiguous. */
export const fileNote = z.object({
  message: z.string(),
  column: z.string().optional(),
  setting: fileSettings.keyof().optional().describe('The setting that decides it'),
});
export type FileNote = z.infer<typeof fileNote>;
