import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import variant from '@jitl/quickjs-wasmfile-release-sync';
import { newQuickJSWASMModuleFromVariant, newVariant } from 'quickjs-emscripten-core';
import { errorCode } from '../../shared/errors.ts';
import { packagePath } from '../../shared/paths.ts';
import { type Engine, ejsOptions } from './engine.ts';

const TIME_LIMIT_MS = 3000;
const MEMORY_LIMIT_MIB = 64;
const MAX_OUTPUT_LENGTH = 1024 * 1024;
const PAGES_PER_MIB = 16;

// Date and Math.random go too, since the same answers must give the same agent.
const SET_UP = `
  delete globalThis.Date;
  delete Math.random;
  const render = (template, data) => ejs.render(template, data, (${ejsOptions})());`;

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * EJS inside QuickJS, which has no files, processes, environment or network to offer. Each engine
 * has its own memory and clock, and is dropped whole, so one template cannot affect the next.
 */
export async function sandboxEngine(): Promise<Engine> {
  compiled ??= WebAssembly.compile(readFileSync(packagePath('dist/sandbox/quickjs.wasm')));
  const wasmMemory = new WebAssembly.Memory({
    initial: 16 * PAGES_PER_MIB,
    maximum: MEMORY_LIMIT_MIB * PAGES_PER_MIB,
  });
  const quickjs = await newQuickJSWASMModuleFromVariant(
    newVariant(variant, { wasmModule: await compiled, wasmMemory }),
  );
  const context = quickjs.newContext();
  context.runtime.setMaxStackSize(128 * 1024);
  const library = readFileSync(packagePath('dist/sandbox/ejs.min.js'), 'utf8');
  context.unwrapResult(context.evalCode(`var window = globalThis; ${library}\n${SET_UP}`));

  const evaluate = (code: string): string => {
    const result = context.evalCode(code);
    if (result.error) {
      throw new Error(String(context.dump(result.error)?.message ?? 'out of memory'));
    }
    return context.getString(result.value);
  };
  const left = { time: TIME_LIMIT_MS, output: MAX_OUTPUT_LENGTH };
  const tooSlow = new Error(`it ran past the time limit of ${TIME_LIMIT_MS / 1000} s`);
  return (template, data) => {
    if (left.time <= 0) throw tooSlow;
    const code = `render(${JSON.stringify(template)}, ${JSON.stringify(data)})`;
    const started = Date.now();
    try {
      // node:vm is here for its timeout alone, which unlike QuickJS's also stops a long built-in
      // call.
      const text: string = runInNewContext(
        'run()',
        { run: () => evaluate(code) },
        { timeout: left.time },
      );
      left.output -= text.length;
      if (left.output < 0) throw new Error('it renders to more than the limit of 1 MiB');
      return text;
    } catch (error) {
      throw errorCode(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? tooSlow : error;
    } finally {
      left.time -= Date.now() - started;
    }
  };
}
