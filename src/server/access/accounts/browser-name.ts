type Signs = [name: string, sign: RegExp][];

/** In each list the first match wins, since browsers also claim to be their forerunners. */
const BROWSERS: Signs = [
  ['Edge', /Edg/],
  ['Firefox', /Firefox|FxiOS/],
  ['Chrome', /Chrome|CriOS/],
  ['Safari', /Safari/],
];
const SYSTEMS: Signs = [
  ['iOS', /iPhone|iPad/],
  ['Android', /Android/],
  ['Windows', /Windows/],
  ['macOS', /Macintosh/],
  ['Linux', /Linux/],
];

/** Enough to tell one's own sign-ins apart. */
export function browserName(userAgent = ''): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (signs) => signs.find(([, sign]) => sign.test(userAgent))?.[0],
  );
  return [browser ?? 'Browser', system].filter(Boolean).join(' on ');
}
