// Chat Completions, free of the editor. Load it by `await import()`: the client library is large.
export { UnavailableError } from './failures';
export { listModels } from './list-models';
export { streamReply } from './stream-reply';
export { withoutImages } from './messages';
