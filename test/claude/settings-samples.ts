import { join } from 'node:path';
import fs from 'fs-extra';
import { packagePath } from '../../generators/shared/paths.ts';
import { scratchFolder } from '../support/project.ts';

const TYPINGS = 'test/tools/node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts';
const OF_TYPE = { string: 'sample', number: 1, boolean: true, array: [], object: {}, null: null };
const NUMBERS = {
  zero: [0],
  negative: [-1],
  fraction: [0.5, 100_000.5],
  'over-one': [2, 1000, 100_000],
};

export function settingsTypings() {
  const typings = fs.readFileSync(packagePath(TYPINGS), 'utf8');
  return /^export declare interface Settings \{$.*?^\}/ms.exec(typings)[0];
}

/** The shape of every setting but `hooks`, which the model of hooks covers, by path pattern. */
export function shapesInTypings(require) {
  const path = join(scratchFolder({ 'settings.ts': settingsTypings() }), 'settings.ts');
  const generator = require('ts-json-schema-generator').createGenerator({
    path,
    jsDoc: 'none',
    skipTypeCheck: true,
  });
  const { hooks: _, ...properties } =
    generator.createSchema('Settings').definitions.Settings.properties;
  const shapes = new Map();
  for (const [key, schema] of Object.entries(properties)) addShapes(shapes, key, [schema]);
  return shapes;
}

function addShapes(shapes, pattern, schemas) {
  const options = schemas.flatMap((schema) => schema.anyOf ?? schema);
  if (options.some(({ type }) => !type)) return;
  const ofType = (name) => options.filter(({ type }) => [type].flat().includes(name));
  const texts = ofType('string').map((option) => option.enum ?? option.const);
  const values = texts.length > 0 && texts.every(Boolean) ? [...new Set(texts.flat())] : undefined;
  const objects = ofType('object');
  const types = [...new Set(options.flatMap(({ type }) => type))];
  shapes.set(pattern, { types, values, required: objects[0]?.required ?? [] });

  const items = ofType('array').flatMap((option) => option.items ?? []);
  if (items.length > 0) addShapes(shapes, `${pattern}.[]`, items);
  // Which keys a choice of objects takes depends on the choice.
  if (objects.length !== 1) return;
  const [{ properties = {}, additionalProperties }] = objects;
  for (const [key, schema] of Object.entries(properties)) {
    addShapes(shapes, `${pattern}.${key}`, [schema]);
  }
  if (additionalProperties) addShapes(shapes, `${pattern}.*`, [additionalProperties]);
}

/** Pairs of a fault and a value that has it. The fault `none` stands for the valid value. */
export function samplesOf({ types, values }) {
  const samples = [['none', VALID]];
  samples.push(...Object.entries(OF_TYPE).filter(([type]) => !types.includes(type)));
  samples.push(['missing', undefined]);
  if (values) samples.push(['unlisted', 'sample']);
  else if (types.includes('string')) samples.push(['empty', '']);
  for (const [fault, numbers] of types.includes('number') ? Object.entries(NUMBERS) : []) {
    samples.push(...numbers.map((number) => [fault, number]));
  }
  return samples;
}

const VALID = Symbol('valid');

function validValue(shapes, pattern, wanted = undefined) {
  const { types = ['string'], values, required = [] } = shapes.get(pattern) ?? {};
  const type = wanted ?? types[0];
  if (type === 'string' && values) return values[0];
  if (type !== 'object') return OF_TYPE[type];
  return Object.fromEntries(required.map((key) => [key, validValue(shapes, `${pattern}.${key}`)]));
}

/** The smallest settings that have `value` at a pattern, and the path that it stands at. */
export function settingsWith(shapes, pattern, value) {
  const steps = pattern.split('.');
  const path = steps.map((step) => ({ '[]': '0', '*': 'sample@sample' })[step] ?? step);
  let inner = value === VALID ? validValue(shapes, pattern) : value;
  for (let at = steps.length - 1; at >= 0; at--) {
    const around = validValue(shapes, steps.slice(0, at).join('.'), 'object');
    if (steps[at] === '[]') inner = inner === undefined ? [] : [inner];
    else inner = { ...around, [path[at]]: inner };
  }
  return { path, values: inner };
}
