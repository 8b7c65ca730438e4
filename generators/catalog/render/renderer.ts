import { UserError } from '../../shared/errors.ts';
import { inlineCommand } from '../../shared/terminal/command-line.ts';
import { isMap } from '../../shared/values.ts';
import type { DataPath } from '../../shared/yaml-file.ts';
import { BUILTIN } from '../sources/address.ts';
import type { Template, TemplateFile } from '../template.ts';
import { type Engine, trustedEngine } from './engine.ts';
import { formatPrompt } from './markdown.ts';

/** Renders the parts of one template, naming the file and line of a failure. */
export interface Renderer {
  /** Every string in the entry's value at `path`. */
  value<T>(value: T, path: DataPath, data: object): T;
  file(file: TemplateFile, data: object): string;
}

const HOW_TO_FIX = `Fix the template; ${inlineCommand('registry check')} tests it.`;

export async function rendererFor(template: Template): Promise<Renderer> {
  const isBuiltin = builtinTest(template);
  const foreignEngine = await foreignEngineFor(template, isBuiltin);
  const text = (source: string, data: object, place: (line: number) => string): string => {
    const engine = isBuiltin(source) ? trustedEngine : foreignEngine;
    try {
      return source.includes('<%') ? engine(source, data) : source;
    } catch (error) {
      const { message } = error as Error;
      const line = Number(/^ejs:(\d+)\n/.exec(message)?.[1]);
      // EJS puts the cause after an excerpt when it knows the line, and before its advice when not.
      const cause = line ? message.split('\n\n').at(-1) : message.split('\n')[0];
      throw new UserError(
        `${place(line || suspectLine(source, engine))}: cannot be rendered: ${cause?.slice(0, 300)}.`,
        HOW_TO_FIX,
      );
    }
  };
  const value = (item: unknown, path: DataPath, data: object): unknown => {
    if (typeof item === 'string') return text(item, data, () => template.place(path));
    if (Array.isArray(item)) {
      return item.map((inner, index) => value(inner, [...path, index], data));
    }
    if (!isMap(item)) return item;
    return Object.fromEntries(
      Object.entries(item).map(([key, inner]) => [key, value(inner, [...path, key], data)]),
    );
  };
  return {
    value: value as Renderer['value'],
    file(file, data) {
      const prompt = text(file.text, data, (line) => `${file.path}:${line}`);
      return isBuiltin(file.text) ? formatPrompt(prompt) : prompt;
    },
  };
}

type TextTest = (text: string) => boolean;

/**
 * Tells the EJS that we wrote, which needs no sandbox, from a team's. Whatever a team wrote reaches
 * ours only as data.
 */
function builtinTest({ source, base }: Template): TextTest {
  if (source.label === BUILTIN) return () => true;
  const inherited = new Set(base && ejsTexts(base));
  return (text) => inherited.has(text);
}

async function foreignEngineFor(template: Template, isBuiltin: TextTest): Promise<Engine> {
  // Starting the sandbox costs more than all the rest of rendering.
  if (template.plain || ejsTexts(template).every(isBuiltin)) return (text) => text;
  const { sandboxEngine } = await import('./sandbox.ts');
  return sandboxEngine(template.source);
}

function ejsTexts({ frontmatter, hook, prompts }: Template): string[] {
  const strings = (item: unknown): string[] => {
    if (typeof item === 'string') return [item];
    return Array.isArray(item) || isMap(item) ? Object.values(item).flatMap(strings) : [];
  };
  const texts = strings([frontmatter, hook, prompts.map(({ text }) => text)]);
  return texts.filter((text) => text.includes('<%'));
}

/**
 * For errors that come with no line: the first tag that is left open or is no expression, or else
 * the first tag.
 */
function suspectLine(source: string, engine: Engine): number {
  const isBroken = ([tag]: RegExpExecArray): boolean => {
    if (!tag.endsWith('%>')) return true;
    try {
      return /^<%[=-]/.test(tag) && engine(`<% if (false) { %>${tag}<% } %>`, {}) !== '';
    } catch (error) {
      return (error as Error).message.includes('while compiling');
    }
  };
  const tags = [...source.matchAll(/<%(?!%)[\s\S]*?(?:%>|(?=<%)|$)/g)];
  return source.slice(0, (tags.find(isBroken) ?? tags[0])?.index).split('\n').length;
}
