// Turns the output of `status --json` into annotations. The exit code that counts is that of `status`.
const { readFileSync } = require('node:fs');

const LEVELS = { missing: 'error', weakened: 'error', behind: 'warning', unknown: 'warning' };

function data(text) {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function property(text) {
  return data(text).replace(/[:,]/g, encodeURIComponent);
}

const { agents = [], error } = JSON.parse(readFileSync(0, 'utf8'));
if (error) console.log(`::error title=status::${data(`${error.message}\n${error.hint}`)}`);
for (const { name, file, status, reasons } of agents) {
  console.log(`Agent ${data(name)} is ${status}.`);
  for (const { state, reason } of reasons) {
    if (!LEVELS[state]) continue;
    const properties = `file=${property(file)},line=1,title=${state}`;
    console.log(`::${LEVELS[state]} ${properties}::${data(`${name}: ${reason}`)}`);
  }
}
