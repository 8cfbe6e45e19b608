// What the sample session says and does. Its text is written for the sample; its code runs.
import { codeBlock } from '../../tree/text';

export interface SampleTurn {
  id: string;
  after?: string;
  prompt: string;
  reply: string;
  label?: string;
  /** It is no turn, but merges the branch that ends at this one. */
  merges?: string;
  creates?: { path: string; content: string };
  edits?: { path: string; oldText: string; newText: string };
  /** An attempt, and what the check prints on its files. */
  tried?: { agent: string; seconds: number; exitCode: number; output: string };
}

export const CHECK = 'node limit.test.mjs';
export const CURRENT = 'test';

export const FIRST_FILES = {
  'search.mjs': `export function search(request, response) {
  response.end(JSON.stringify({ results: [] }));
}
`,
};

const WINDOW = `const hits = new Map();

export function allow(key, now = Date.now()) {
  const recent = (hits.get(key) ?? []).filter((time) => time > now - 60_000);
  hits.set(key, [...recent, now]);
  return recent.length < 100;
}
`;

const BUCKET = `const buckets = new Map();

export function allow(key, now = Date.now()) {
  const { tokens, at } = buckets.get(key) ?? { tokens: 100, at: now };
  const refilled = Math.min(100, tokens + (now - at) / 600);
  buckets.set(key, { tokens: Math.max(0, refilled - 1), at: now });
  return refilled >= 1;
}
`;

const GUARDED = `import { allow } from './limit.mjs';

export function search(request, response) {
  if (!allow(request.headers['x-api-key'])) return response.writeHead(429, { 'Retry-After': '1' }).end();
`;

const TEST = `import { allow } from './limit.mjs';

function expect(name, holds) {
  console.log(holds ? 'ok' : 'FAILED', name);
  if (!holds) process.exitCode = 1;
}

for (let i = 0; i < 100; i++) allow('a', 0);
expect('refuses request 101', !allow('a', 0));
expect('refills within a second', allow('a', 1000));
`;

const NOTES = `# Limits

Each API key may make 100 requests a minute. After a 429, wait a second and try again.
`;

const ALL_OK = 'ok refuses request 101\nok refills within a second\n';
const SAVE = '  buckets.set(key,';

const attempt = (id: string, reply: string, added: string, tried: SampleTurn['tried']): SampleTurn => ({
  id,
  after: CURRENT,
  prompt: 'Forget idle clients, so that memory stays flat.',
  reply,
  edits: { path: 'limit.mjs', oldText: SAVE, newText: `${added}\n${SAVE}` },
  tried,
});

export const TURNS: SampleTurn[] = [
  {
    id: 'ask',
    prompt: 'One client is flooding our search API. What are my options?',
    reply:
      'Limit requests per API key. Three ways fit a small Node service:\n\n1. **Sliding window**: exact, but keeps every request.\n2. **Token bucket**: two numbers per key, and allows short bursts.\n3. **A counter in Redis**: shared between servers, but one more thing to run.',
  },
  {
    id: 'window',
    after: 'ask',
    prompt: 'Try the sliding window: 100 requests a minute.',
    reply: `It keeps the time of each request and counts those of the last minute.\n\n${codeBlock(WINDOW.trim(), 'js')}`,
    creates: { path: 'limit.mjs', content: WINDOW },
  },
  {
    id: 'memory',
    after: 'window',
    prompt: 'Memory climbs under load. Why?',
    reply:
      'Refused requests are stored too, so the flooding client grows its own list without bound. The cost follows traffic, which is the thing you cannot control.',
    label: 'dead end',
  },
  {
    id: 'redis',
    after: 'ask',
    prompt: 'What would the Redis counter take?',
    reply: `One key per client and minute.\n\n${codeBlock('const count = await redis.incr(`hits:${key}:${minute}`);\nif (count === 1) await redis.expire(`hits:${key}:${minute}`, 60);', 'js')}\n\nWith a single server, that is a network call per request for no gain.`,
  },
  {
    id: 'bucket',
    after: 'ask',
    prompt: 'Use a token bucket: 100 requests a minute.',
    reply: `It keeps two numbers per key and refills them as time passes.\n\n${codeBlock(BUCKET.trim(), 'js')}`,
    creates: { path: 'limit.mjs', content: BUCKET },
  },
  {
    id: 'retry',
    after: 'bucket',
    prompt: 'Tell refused clients when to come back.',
    reply:
      'It now answers 429 with `Retry-After`. At 100 a minute, a token is never more than a second away.',
    edits: { path: 'search.mjs', oldText: 'export function search(request, response) {\n', newText: GUARDED },
  },
  {
    id: 'notes',
    after: 'bucket',
    prompt: 'Document the limit for our API users.',
    reply: 'I wrote the limit down, with what a client should do when it is refused.',
    creates: { path: 'LIMITS.md', content: NOTES },
  },
  {
    id: 'merge',
    after: 'retry',
    merges: 'notes',
    prompt: 'Merged 1 turn of another branch, up to “Document the limit for our API users.”',
    reply: '',
    creates: { path: 'LIMITS.md', content: NOTES },
  },
  {
    id: CURRENT,
    after: 'merge',
    prompt: 'Add a test for the refill.',
    reply: `It passes the time in, so it does not have to wait. Run it with \`${CHECK}\`.`,
    creates: { path: 'limit.test.mjs', content: TEST },
    label: 'works',
  },
  attempt(
    'sweep',
    'Each request drops the buckets that have been idle for a minute. They would be full again anyway.',
    '  for (const [other, bucket] of buckets) if (now - bucket.at > 60_000) buckets.delete(other);',
    { agent: 'Agent A', seconds: 21, exitCode: 0, output: ALL_OK },
  ),
  attempt(
    'empty',
    'An empty bucket has nothing left to remember, so it is dropped.',
    '  if (refilled < 2) return buckets.delete(key);',
    { agent: 'Agent B', seconds: 12, exitCode: 1, output: ALL_OK.replace('ok', 'FAILED') },
  ),
  attempt(
    'oldest',
    'The map keeps the 10,000 clients seen last. It drops at most one per request, so none waits for a sweep.',
    '  buckets.delete(key);\n  if (buckets.size >= 10_000) buckets.delete(buckets.keys().next().value);',
    { agent: 'Agent C', seconds: 34, exitCode: 0, output: ALL_OK },
  ),
];
