import * as z from 'zod';
import { clientFor } from './client';
import { explainFailure } from './failures';
import type { Server } from './server';

export interface ServerModel {
  id: string;
  /** In tokens, where the server reports it. */
  contextWindow: number | undefined;
  images: boolean;
  tools: boolean;
}

const TIMEOUT_MS = 10_000;

const tokens = z.number().positive().optional().catch(undefined);
const words = z.array(z.string()).optional().catch(undefined);

const listing = z.object({
  // Ollama sends null until a model is pulled.
  data: z
    .array(
      z.object({
        id: z.string(),
        loaded_context_length: tokens, // LM Studio
        max_context_length: tokens, // LM Studio
        max_model_len: tokens, // vLLM
        meta: z.object({ n_ctx: tokens, n_ctx_train: tokens }).optional().catch(undefined), // llama.cpp
        context_length: tokens, // OpenRouter, as are the next two
        supported_parameters: words,
        architecture: z.object({ input_modalities: words }).optional().catch(undefined),
      }),
    )
    .nullable(),
  // llama.cpp describes its models a second time.
  models: z
    .array(z.object({ model: z.string(), capabilities: words }))
    .optional()
    .catch(undefined),
});

/** The server's chat models. What it does not say a model lacks, the model is taken to have. */
export async function listModels(server: Server): Promise<ServerModel[]> {
  try {
    const { data, models } = listing.parse(await clientFor(server).get('/models', { timeout: TIMEOUT_MS }));
    return (data ?? [])
      .filter(({ id }) => !/embed/i.test(id))
      .map((model) => ({
        id: model.id,
        // The size a model is run with comes before the size it could be run with.
        contextWindow:
          model.loaded_context_length ??
          model.meta?.n_ctx ??
          model.max_model_len ??
          model.context_length ??
          model.max_context_length ??
          model.meta?.n_ctx_train,
        images:
          model.architecture?.input_modalities?.includes('image') ??
          models?.find((other) => other.model === model.id)?.capabilities?.includes('multimodal') ??
          true,
        tools: model.supported_parameters?.includes('tools') ?? true,
      }));
  } catch (error) {
    throw explainFailure(error, server);
  }
}
