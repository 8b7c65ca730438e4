import { FIELDS, isKnownModel, MODEL_ALIASES } from '../../claude/fields.ts';
import {
  apiModelId,
  CURRENT_MODELS,
  familyOf,
  isUnservedModel,
  REMAPPED_MODELS,
} from '../../claude/models.ts';
import { closest, suggest } from '../../shared/terminal/suggest.ts';
import { defineRule, quote } from '../rule.ts';

export const unknownModel = defineRule({
  id: 'unknown-model',
  severity: 'warning',
  summary: 'The model is neither an alias nor a Claude model id',
  *check({ fields: { model } }) {
    if (typeof model !== 'string' || !model.trim() || isKnownModel(model)) return;
    const likely =
      closest(model, MODEL_ALIASES) ??
      MODEL_ALIASES.find((alias) => model.toLowerCase().includes(alias));
    yield {
      at: { key: 'model', text: model },
      message: `The model ${quote(model)} is sent to the API as it is, and the agent fails unless your provider knows it.`,
      hint: suggest(likely, `This field takes ${FIELDS.get('model')?.expects}.`),
    };
  },
});

export const retiredModel = defineRule({
  id: 'retired-model',
  severity: 'warning',
  summary: 'The model id is retired, or never existed',
  *check({ fields: { model } }) {
    if (typeof model !== 'string') return;
    const id = apiModelId(model);
    if (!isUnservedModel(id)) return;
    const message = REMAPPED_MODELS.includes(id)
      ? `The model ${quote(model)} is retired, so Claude Code runs the latest Opus instead.`
      : `The model id ${quote(model)} is retired or never existed, so on Anthropic's API the agent fails as it starts.`;
    const withHyphens = id.replaceAll('.', '-');
    const alias = MODEL_ALIASES.find((each) => each === familyOf(id)) ?? 'inherit';
    const hint = CURRENT_MODELS.includes(withHyphens)
      ? `Did you mean "${withHyphens}"?`
      : `Write "${alias}", which follows the current model.`;
    yield { at: { key: 'model', text: model }, message, hint };
  },
});
