#!/usr/bin/env node
// The bin. It is built apart from the rest, in syntax that a Node which is too old can still parse.
import { engines } from '../../package.json';

const oldest = engines.node.replace('>=', '');
const running = process.versions.node;

function rank(version: string): number {
  const [major, minor] = version.split('.');
  return Number(major) * 1000 + Number(minor);
}

if (rank(running) < rank(oldest)) {
  console.error(`create-subagent needs Node ${oldest} or newer, and this is Node ${running}.`);
  process.exitCode = 1;
} else {
  // Node has this cache from 22.8.
  require('node:module').enableCompileCache?.();
  require('./main.cjs');
}
