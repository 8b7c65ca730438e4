import { createContext, runInContext } from 'node:vm';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import fs from 'fs-extra';
import {
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
} from 'quickjs-emscripten-core';
import { errorCode } from '../../shared/errors.ts';
import { packagePath } from '../../shared/paths.ts';
import { once } from '../../shared/values.ts';
import type { Source } from '../sources/source.ts';
import { type Engine, ejsOptions } from './engine.ts';

const TIME_LIMIT_MS = 3000;
const MEMORY_LIMIT_MIB = 64;
const MAX_OUTPUT_LENGTH = 1024 * 1024;
const PAGES_PER_MIB = 16;

// The same answers must give the same agent. So Date and Math.random go, and so does a variable
// that an earlier template set without declaring it.
const SET_UP = `
  delete globalThis.Date;
  delete Math.random;
  const ownGlobals = Object.keys(globalThis);
  const forgetVariables = () => {
    for (const key of Object.keys(globalThis)) if (!ownGlobals.includes(key)) delete globalThis[key];
  };
  const render = (template, data) => ejs.render(template, data, (${ejsOptions})());`;

const compile = once(() =>
  WebAssembly.compile(fs.readFileSync(packagePath('dist/sandbox/quickjs.wasm'))),
);
const sandboxes = new WeakMap<Source, QuickJSContext>();
// node:vm is here for its timeout alone, which unlike QuickJS's also stops a long built-in call.
const timer = createContext();

/**
 * EJS inside QuickJS, which has no files, processes, environment or network to offer. The templates
 * of one source share a sandbox, since starting one is slow. Each has its own time and output limit.
 */
export async function sandboxEngine(source: Source): Promise<Engine> {
  const sandbox = sandboxes.get(source) ?? (await startSandbox());
  sandboxes.set(source, sandbox);
  const left = { time: TIME_LIMIT_MS, output: MAX_OUTPUT_LENGTH };
  const tooSlow = new Error(`it ran past the time limit of ${TIME_LIMIT_MS / 1000} s`);
  let preamble = 'forgetVariables();';
  return (template, data) => {
    if (left.time <= 0) throw tooSlow;
    const code = `${preamble} render(${JSON.stringify(template)}, ${JSON.stringify(data)})`;
    preamble = '';
    timer.run = () => evaluate(sandbox, code);
    const started = Date.now();
    try {
      const text: string = runInContext('run()', timer, { timeout: left.time });
      left.output -= text.length;
      if (left.output < 0) throw new Error('it renders to more than the limit of 1 MiB');
      return text;
    } catch (error) {
      // It may have been stopped halfway, or be out of memory, so the next template gets a new one.
      sandboxes.delete(source);
      throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? tooSlow : error;
    } finally {
      left.time -= Date.now() - started;
    }
  };
}

async function startSandbox(): Promise<QuickJSContext> {
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MIB,
    maximum: MEMORY_LIMIT_MIB * PAGES_PER_MIB,
  });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule: await compile(), wasmMemory }),
  );
  const sandbox = quickjs.newContext();
  sandbox.runtime.setMaxStackSize(128 * 1024);
  const library = fs.readFileSync(packagePath('dist/sandbox/ejs.min.js'), 'utf8');
  sandbox.unwrapResult(sandbox.evalCode(`var window = globalThis; ${library}\n${SET_UP}`));
  return sandbox;
}

function evaluate(sandbox: QuickJSContext, code: string): string {
  const result = sandbox.evalCode(code);
  if (result.error) throw new Error(String(sandbox.dump(result.error)?.message ?? 'out of memory'));
  return result.value.consume(sandbox.getString.bind(sandbox));
}
