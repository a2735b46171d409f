import manifest from '../../package.json' with { type: 'json' };

export const VERSION: string = manifest.version;

/** Every answer of the server's names its release. */
export const VERSION_HEADER = 'aether-version';
