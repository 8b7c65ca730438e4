import ejs from 'ejs';
import { cached } from '../../shared/values.ts';

/** Renders one EJS text. Throws an Error whose message is EJS's own. */
export type Engine = (template: string, data: object) => string;

/**
 * The output is Markdown and YAML data, so nothing is escaped as HTML. The sandbox runs this very
 * function's source.
 */
export const ejsOptions = (): ejs.Options & { async: false } => ({
  async: false,
  escape: (value: unknown): string => String(value ?? ''),
  includer: (): never => {
    throw new Error('include() is not available: a template cannot read files');
  },
});

const compiled = new Map<string, ejs.TemplateFunction>();

/** For the built-in templates alone: EJS that runs here can reach the whole process. */
export const trustedEngine: Engine = (template, data) => {
  const render = cached(
    compiled,
    template,
    () => ejs.compile(template, ejsOptions()) as ejs.TemplateFunction,
  );
  return render(data);
};
