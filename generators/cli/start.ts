#!/usr/bin/env node
import { join } from 'node:path';
import { loadChunk } from './chunks.ts';

loadChunk(join(__dirname, 'main.cjs'), require);
