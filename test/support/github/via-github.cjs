// Runs inside a sandbox: `node via-github.cjs PORT COMMAND...`. gh knows no ports, so the command gets a proxy that
// leads github.test:443 to the stand-in's port, through the sandbox's own proxy, and refuses all else.
const { spawn } = require('node:child_process');
const { createServer, request } = require('node:http');

const [port, program, ...args] = process.argv.slice(2);
const { PATH, HOME, HTTPS_PROXY, SANDBOX_PROXY = HTTPS_PROXY } = process.env;

const proxy = createServer((_, response) => response.writeHead(403).end());
proxy.on('connect', ({ url }, client) => {
  client.on('error', () => client.destroy());
  if (url !== 'github.test:443') return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  const tunnel = request(SANDBOX_PROXY, { method: 'CONNECT', path: `127.0.0.1:${port}` }).end();
  tunnel.on('connect', ({ statusCode }, upstream) => {
    upstream.on('error', () => client.destroy());
    client.write(`HTTP/1.1 ${statusCode} Tunnel\r\n\r\n`);
    client.pipe(upstream).pipe(client);
  });
});

proxy.listen(0, '127.0.0.1', () => {
  const url = `http://127.0.0.1:${proxy.address().port}`;
  const trusted = `${__dirname}/github.crt`;
  const env = {
    ...{ PATH, HOME, SANDBOX_PROXY, HTTP_PROXY: url, HTTPS_PROXY: url, http_proxy: url },
    ...{ SSL_CERT_FILE: trusted, GIT_SSL_CAINFO: trusted, GIT_TERMINAL_PROMPT: '0' },
    ...{ GH_NO_UPDATE_NOTIFIER: '1', GH_TELEMETRY: 'false', NO_COLOR: '1' },
  };
  const child = spawn(program, args, { env, stdio: 'inherit' });
  process.on('SIGTERM', () => child.kill());
  child.on('exit', (code) => process.exit(code ?? 1));
});
