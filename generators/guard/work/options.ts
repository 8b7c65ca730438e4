import type { Parsed } from '../programs/options.ts';
import { exactArg, isWord } from '../shell/args.ts';
import type { Arg } from '../types.ts';

/**
 * Parts options from operands, and accepts any option. `withValue` lists those that take a value.
 * With `inOrder`, options end at the first operand.
 */
export function splitOptions(
  args: Arg[],
  withValue: string = '',
  inOrder: boolean = false,
): Parsed {
  const valued = withValue.split(/\s+/);
  const parsed: Parsed = { options: [], operands: [] };
  const rest = [...args];
  for (let arg = rest.shift(); arg && !isWord(arg, '--'); arg = rest.shift()) {
    if (!/^-./.test(arg.text)) {
      parsed.operands.push(arg);
      if (inOrder) break;
    } else if (arg.text.startsWith('--') || (arg.exact && valued.includes(arg.text))) {
      const [name = ''] = arg.text.split('=', 1);
      const takesNext = name === arg.text && valued.includes(name);
      const attached = name === arg.text ? undefined : withoutStart(arg, name.length + 1);
      parsed.options.push({ name, value: takesNext ? rest.shift() : attached });
    } else {
      parsed.options.push(...splitCluster(arg, valued, rest));
    }
  }
  return { ...parsed, operands: [...parsed.operands, ...rest] };
}

/** `-xzf a.tar` is `-x -z -f a.tar`. */
function splitCluster(arg: Arg, valued: string[], rest: Arg[]): Parsed['options'] {
  const options: Parsed['options'] = [];
  for (let index = 1; index < arg.text.length; index++) {
    const name = `-${arg.text[index]}`;
    if (valued.includes(name)) {
      const isLast = arg.exact && index === arg.text.length - 1;
      return [...options, { name, value: isLast ? rest.shift() : withoutStart(arg, index + 1) }];
    }
    options.push({ name, value: undefined });
  }
  return options;
}

export function withoutStart(arg: Arg, length: number): Arg {
  if (arg.exact) return exactArg(arg.text.slice(length), arg.source);
  // A value that is all unknown must not pass for one name.
  const values = () => arg.values?.()?.map((text) => text.slice(length));
  const known = () => (values()?.some((text) => text.startsWith('*')) ? undefined : values());
  return { ...arg, text: arg.text.slice(length), values: known };
}
