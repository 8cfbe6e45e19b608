import * as z from 'zod';

/** Compiling a schema takes as long as using it this many times. */
const USES_BEFORE_COMPILING = 200;

/** Gives the schema for one use: as it is at first, and compiled once that pays. */
export function compiledWhenBusy<Schema extends z.ZodType>(schema: Schema): () => Schema {
  let uses = 0;
  return () => (++uses === USES_BEFORE_COMPILING ? (schema = z.compile(schema)) : schema);
}
