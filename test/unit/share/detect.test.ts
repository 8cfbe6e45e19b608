import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { Mask } from '../../../src/features/share/mask';
import { findSecrets } from '../../../src/features/share/secrets';

const masked = async (...texts: string[]) => texts.map(new Mask(await findSecrets(texts), []).apply);

const [LOWER, DIGITS] = ['abcdefghijklmnopqrstuvwxyz', '0123456789'];
const LETTERS = LOWER + LOWER.toUpperCase();

/** The same on every run. */
const drawn = (seed: string, alphabet: string, length: number) =>
  [...createHash('shake256', { outputLength: length }).update(seed).digest()]
    .map((byte) => alphabet[byte % alphabet.length])
    .join('');

const KINDS: [alphabet: string, length: number][] = [
  [LETTERS + DIGITS, 20],
  [LETTERS + DIGITS, 64],
  [LETTERS, 24],
  [LOWER, 24],
  [LOWER + DIGITS, 24],
  [`abcdef${DIGITS}`, 32],
];

const SHAPES = String.raw`
DB_PASS=§
MYSQL_PWD=§
SECRET_KEY_BASE=§
SSH_PASSPHRASE=§
HASH_SALT=§
JWT_SECRET='§'
ADMIN_PASSWORD=Pa$$§
export STRIPE_KEY="§"
PGPASSWORD=§ psql -h db
ENV API_TOKEN §
password: §
**Password:** §
spring.datasource.password=§
{"pass": "§"}
{"body":"{\"password\":\"§\"}"}
{"log":"{\"body\":\"{\\\"secret\\\":\\\"§\\\"}\"}"}
{"output":"PORT=1\nDB_PASS=§\nHOST=db"}
const apiKey: string = '§';
os.environ["API_KEY"] = "§"
define('DB_PASSWORD', '§');
define( 'DB_PASSWORD', '§' );
<password>§</password>
<add key="ApiKey" value="§" />
- name: DB_PASSWORD¶  value: §
Server=db;Uid=sam;Pwd=§;
AccountName=garden;AccountKey=§==;
mongodb+srv://admin:p@§@db.example.com
redis://:§@cache:6379/0
postgres://sam:a/§@db/garden
https://§@errors.example.com/678
https://hooks.slack.com/services/T0AAAAAAA/B0BBBBBBB/§
https://discord.com/api/webhooks/123456789012345678/§
https://maps.example.com/find?q=garden&api_key=§&page=2
https://files.example.com/a.zip?expires=1&sig=§
tool login --token §
tool --client-secret=§ run
curl -u sam:§ https://example.com
curl -H 'X-Api-Key: §' https://example.com
mysql -p§
mysql -u root -p'§' garden
sshpass -p § ssh db
docker login -u sam -p § registry.example.com
redis-cli -h cache -a §
aws configure set aws_secret_access_key §
CREATE USER sam WITH PASSWORD '§';
Cookie: sessionid=§
Set-Cookie: theme=dark; sid=§; Path=/
Authorization: Basic §
printf '§' | tool secret put KEY
echo § | docker login --password-stdin
gh secret set DEPLOY --body §
whsec_§
xai-§
pypi-§
GOCSPX-§
ya29.§
sb_secret_§
dop_v1_§
acme_live_§
    client-key-data: §==
{"auths":{"registry.example.com":{"auth":"§="}}}
My password for the staging database is §.
Use the token § to deploy
Here is the API key:¶¶§
| admin password | § |`
  .trim()
  .split('\n');

test.each(SHAPES)('a random value is masked in %s, and wherever else it stands', async (shape) => {
  for (const [alphabet, length] of KINDS) {
    const value = drawn(shape, alphabet, length);
    const text = shape.replaceAll('¶', '\n').replace('§', value);
    const [first, second] = await masked(text, `I used ${value} there`);
    for (const part of [value.slice(0, 8), value.slice(-8)]) expect(first).not.toContain(part);
    expect(second, text).toMatch(/^I used «masked \d+» there$/);
  }
});

test.each([
  ['Log in with password Tr0ub4dor&3 and look', 'Log in with password «masked 1» and look'],
  ['the password is hunter22, thanks', 'the password is «masked 1», thanks'],
  ['{"password": "open sesame 7"}', '{"password": "«masked 1»"}'],
  ['db:\n  password: sunflower\n  crop: sunflower', 'db:\n  password: «masked 1»\n  crop: sunflower'],
  ['Server=db;Pwd=Winter2031!;Uid=sam', 'Server=db;Pwd=«masked 1»;Uid=sam'],
  ['\u001b[32mDB_PASS\u001b[0m=plum-tree-9', '\u001b[32mDB_PASS\u001b[0m=«masked 1»'],
  [
    'postgres://postgres:postgres@localhost is postgres',
    'postgres://postgres:«masked 1»@localhost is postgres',
  ],
  ['POSTGRES_PASSWORD=postgres starts postgres', 'POSTGRES_PASSWORD=«masked 1» starts postgres'],
  ['mysql -uroot -proot as root', 'mysql -uroot -p«masked 1» as root'],
])('of %j only the password is masked', async (text, expected) => {
  expect(await masked(text)).toEqual([expected]);
});

const [HASH, ID] = [drawn('hash', `abcdef${DIGITS}`, 40), drawn('id', LETTERS + DIGITS, 24)];
const UUID = '3f2b8c1e-9d4a-4e7b-a1c6-5e8f0d2b7a94';

test.each([
  `commit ${HASH}\n${HASH} Refresh the token`,
  `The token bug came in commit ${HASH}.`,
  `{"session_id": "${UUID}", "key": "${UUID}", "cacheKey": "${HASH}", "keyId": "${ID}"}`,
  `"integrity": "sha512-${ID}${ID}==", tool_use_id: toolu_${ID}, 1200 tokens`,
  `https://github.com/sam/hooks/blob/${HASH}/src/auth/token.ts`,
  `client-certificate-data: ${ID}${ID}\nPUBLIC_KEY=${ID}`,
  'password: hashedPassword,\npassword = form.password\ntoken = getToken(user2)\nsecret: Optional[str]',
  '{"password": "Enter your password", "token": "identifier", "auth": "required", "pass": true}',
  'PWD=/srv/garden\nTOKEN_URL=https://example.com/token\nPASSWORD_MIN_LENGTH=12\nAPI_KEY=your-key-here',
  'DB_PASS=${DB_PASS} mysql -p"$DB_PASS" postgres://app:${PASS}@db; mkdir -p build; ssh -p 2222 git@host',
  'The password is SHA-256 hashed. The password is base64-encoded.',
  `Fixed the token refresh in ${HASH}`,
  "errors = { password: 'Must be 8 characters' }",
  'from auth import InvalidKeyError, PyJWKClientError',
  'The password is required, and the password is hashed with argon2id. Use pypi-publish-workflow.',
])('%j stays readable', async (text) => {
  expect(await masked(text)).toEqual([text]);
});

test('a secret is masked where it is cut short, escaped or encoded', async () => {
  const value = `${ID}$&"`;
  const texts = [`Use ${ID.slice(0, 9)}…`, `${ID}\\$\\&`, encodeURIComponent(value), btoa(value)];
  const [, ...others] = await masked(`DB_PASS='${value}'`, ...texts);
  expect(others).toEqual(['Use «masked 1»…', '«masked 1»\\$\\&', '«masked 1»', '«masked 1»']);
});
