// An agent's mode, model and effort. Older agents have a request of their own for each.
import * as z from 'zod';
import { listOf } from '../../formats/common/schemas';
import { type AgentOption, OPTION_KINDS, type OptionKind } from '../shown';

const CATEGORIES: Record<OptionKind, string> = {
  mode: 'mode',
  collaboration: 'collaboration_mode',
  model: 'model',
  effort: 'thought_level',
};

const named = { name: z.string(), description: z.string().optional().catch(undefined) };
const value = z.object({ value: z.string(), ...named });
const select = z.object({
  id: z.string(),
  category: z.string(),
  currentValue: z.string(),
  options: z.array(z.union([value, z.object({ options: z.array(value) })])),
});
const modes = z.object({
  currentModeId: z.string(),
  availableModes: z.array(z.object({ id: z.string(), ...named })),
});
const models = z.object({
  currentModelId: z.string(),
  availableModels: z.array(z.object({ modelId: z.string(), ...named })),
});

export const withOptions = z.object({
  configOptions: listOf(select).optional(),
  modes: modes.optional().catch(undefined),
  models: models.optional().catch(undefined),
});

export interface Setting extends AgentOption {
  /** The request that changes it, but for the session's id. */
  change: (value: string) => [method: string, params: object];
}

export function settingsIn({ configOptions, modes, models }: z.infer<typeof withOptions>): Setting[] {
  if (configOptions?.length) return OPTION_KINDS.flatMap((kind) => selected(kind, configOptions));
  const settings: Setting[] = [];
  if (modes) {
    settings.push({
      kind: 'mode',
      value: modes.currentModeId,
      values: modes.availableModes.map(({ id, ...mode }) => ({ value: id, ...mode })),
      change: (modeId) => ['session/set_mode', { modeId }],
    });
  }
  if (models) {
    settings.push({
      kind: 'model',
      value: models.currentModelId,
      values: models.availableModels.map(({ modelId, ...model }) => ({ value: modelId, ...model })),
      change: (modelId) => ['session/set_model', { modelId }],
    });
  }
  return settings;
}

function selected(kind: OptionKind, all: z.infer<typeof select>[]): Setting[] {
  const option = all.find(({ category }) => category === CATEGORIES[kind]);
  if (!option) return [];
  const values = option.options.flatMap((it) => ('options' in it ? it.options : it));
  const change: Setting['change'] = (value) => ['session/set_config_option', { configId: option.id, value }];
  return [{ kind, value: option.currentValue, values, change }];
}

export const nameOfValue = ({ value, values }: AgentOption): string =>
  values.find((it) => it.value === value)?.name ?? value;
