// Serves the repos in the working folder over HTTP on loopback, to those who send the token.
const { spawnSync } = require('node:child_process');
const { createServer } = require('node:http');
const { buffer } = require('node:stream/consumers');

const authorization = `Basic ${btoa(`x-access-token:${process.argv[2]}`)}`;

const server = createServer(async (request, response) => {
  if (request.headers.authorization !== authorization) {
    return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
  }
  const [path, query = ''] = request.url.split('?');
  const env = {
    ...process.env,
    GIT_PROJECT_ROOT: process.cwd(),
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: request.headers['git-protocol'],
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers['content-type'],
    PATH_INFO: path,
    QUERY_STRING: query,
  };
  const { stdout } = spawnSync('git', ['http-backend'], { env, input: await buffer(request) });
  const [, type] = /^Content-Type: (.*)/m.exec(stdout);
  response.writeHead(200, { 'Content-Type': type });
  response.end(stdout.subarray(stdout.indexOf('\r\n\r\n') + 4));
});
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${server.address().port}`));
