// Secrets that their own form gives away, or their place in an address, a header or a command.
import { isHex, looksRandom, mayBeRandom } from './randomness';
import type { Secret } from './secret';
import { isStandIn, isWording, secretAt } from './values';

const PREFIXES = String.raw`sk-|[rs]k_|whsec_|xai-|pypi-|GOCSPX-|ya29\.|1//0|sb_secret_|sbp_|do[opr]_v1_|gh[pousr]_|github_pat_|gl(?:pat|dt|rt|ptt|cbt)-|hf_|gsk_|r8_|pplx-|tvly-|nvapi-|npm_|dckr_pat_|shp(?:at|ss|ca)_|xox[a-z]-|xapp-|SG\.|sq0[a-z]{3}-|AGE-SECRET-KEY-|sntry[su]_|pscale_|dp\.[a-z]{2}\.|hv[sb]\.|ATATT|AIza|PMAK-|(?!pk_)[a-z]{2,12}[_-](?:live|test|prod|pat|sk|api|key|secret|token)[_-]`;
const WORD = String.raw`(?<value>"[^"\n]{1,200}"|'[^'\n]{1,200}'|[^\s"'\x60;|&\\]{1,200})`;
/** Within one command. */
const THEN = String.raw`\b[^\n|;&]{0,300}? `;

const isKey = (value: string): boolean =>
  isHex(value.slice(-36)) ||
  (value.match(/[A-Za-z\d+]{10,}/g) ?? []).some((run) => (run.length < 16 ? looksRandom : mayBeRandom)(run));
const isMade = (value: string): boolean =>
  value.length >= 8 &&
  (!isWording(value.replace(/=$/, '')) || (/^[A-Za-z]{12,}$/.test(value) && mayBeRandom(value)));
const always = (): boolean => true;

/** The group `value` ends each pattern. */
const SHAPES: [kind: string, source: string, holds: (value: string) => boolean, flags?: string][] = [
  ['AWS access key', String.raw`\b(?<value>(?:AKIA|ASIA)[A-Z0-9]{16})\b`, always],
  ['API key', String.raw`(?<![A-Za-z\d-])(?<value>(?:${PREFIXES})[\w+/-]{12,}(?:\.[\w-]{12,})*=*)`, isKey],
  ['API key', String.raw`(?<!\d)(?<value>\d{8,10}:AA[\w-]{30,})`, always],
  ['JSON web token', String.raw`(?<![\w-])(?<value>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})`, always],
  [
    'authorization',
    String.raw`\b(?:Bearer|Authorization["']?: *["']?\w{3,12}) +(?<value>[\w.~+/=|:-]{8,})`,
    isMade,
    'i',
  ],
  [
    'signed address',
    String.raw`[?&](?:[\w-]{0,12}signature|sig|code)=(?<value>[\w%+/=.~-]{16,})`,
    looksRandom,
    'i',
  ],
  [
    'password in a command',
    String.raw`\b(?:curl|wget|https?)${THEN}(?:-u ?|-U |--(?:proxy-)?user[ =]|-a |--auth[ =])["']?[^\s:"']{0,99}:${WORD}`,
    always,
  ],
  [
    'password in a command',
    String.raw`\bcurl${THEN}(?:-u ?|--user[ =])["']?(?<value>[\w-]{16,})(?=:)`,
    looksRandom,
  ],
  ['password in a command', String.raw`\b(?:mysql\w*|mariadb[\w-]*|7z|unrar)${THEN}-p${WORD}`, always],
  [
    'password in a command',
    String.raw`\b(?:sshpass|mongo(?:sh|dump|restore)|(?:docker|podman|helm|az|oc)(?: registry)? login)${THEN}-p ?${WORD}`,
    (it) => !/^\d+$/.test(it),
  ],
  [
    'password in a command',
    String.raw`\b(?:redis-cli${THEN}-a|(?:sqlcmd|zip|unzip)${THEN}-P|ldap\w+${THEN}-w|ssh-keygen${THEN}-N) ${WORD}`,
    always,
  ],
  ['password in a command', String.raw`(?:-pass(?:in|out)? pass:|\brequirepass )${WORD}`, always],
  [
    'password in a command',
    String.raw`\b(?:IDENTIFIED (?:WITH \w+ )?BY|(?:USER|ROLE)${THEN}PASSWORD) (?=['"])${WORD}`,
    always,
    'i',
  ],
  [
    'secret in a command',
    String.raw`\b(?:echo|printf)(?: -n| ['"]?%s(?:\\n)?['"]?)? ${WORD}(?= ?\| ?[^\n|;&]{0,200}(?:secret|passw|token|login|sudo -S|env add))`,
    isMade,
    'i',
  ],
  [
    'secret in a command',
    String.raw`\bsecrets? (?:set|put|create|add)${THEN}(?:-b|--body|--value)[ =]${WORD}`,
    always,
  ],
];
const PATTERNS = SHAPES.map(
  ([kind, source, holds, flags = '']) => [kind, new RegExp(source, `gd${flags}`), holds] as const,
);

/** A password that is not escaped may hold `@` or `/`. Digits before a slash are a port. */
const CREDENTIALS =
  /:\/\/([^\s:/@"'<>]{0,200})(?::([^\s/"'`]{1,200}(?=@[^\s/@]{0,200}[.:])|(?!\d+[/?#])(?:(?!:\/\/)[^\s"'`]){1,200}))?@(?=[\w[$])/g;
const WEBHOOK = /\bhttps?:\/\/(?=[^\s"'<>]{0,200}hook)[^\s/"'<>]{1,200}(\/[\w/@%.~+=-]{0,600}[\w=])/gi;
const COOKIES = /(?:\bcookie["']?: *["']?|(?<!\S)(?:-b|--cookie) ["']?)([^\n"']{1,8000})/gi;
const PRIVATE_KEY = /-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----([^]{0,8000}?)(?:-----END|\0|$)/g;

export function* shapedSecrets(text: string): Generator<Secret> {
  for (const [kind, pattern, holds] of PATTERNS) {
    for (const { groups, indices, index } of text.matchAll(pattern)) {
      const [, quote = '', value = groups?.value ?? ''] = /^(["'])(.*)\1$/.exec(groups?.value ?? '') ?? [];
      const lead = text.slice(index, indices?.groups?.value?.[0]) + quote;
      if (!isStandIn(value) && holds(value)) yield secretAt(kind, value, lead);
    }
  }
  yield* inAddresses(text);
  for (const [, cookies = ''] of text.matchAll(COOKIES))
    for (const [, place, value = ''] of cookies.matchAll(/(?<![\w.-])([\w.-]+)=([^\s;\\]{8,})/g))
      if (isMade(value) && !isStandIn(value) && !/^(?:expires|domain|path|max-age)$/i.test(place ?? ''))
        yield { kind: 'cookie', value, place };
  // Line by line, since a key is also shown with line numbers, in a diff or as JSON.
  for (const [, body = ''] of text.matchAll(PRIVATE_KEY))
    for (const [value] of body
      .replaceAll('\\n', '\n')
      .matchAll(/[A-Za-z0-9+/]{40,}=*|[A-Za-z0-9+/]{6,}=*(?=[\s\d→|]*$)/g))
      yield { kind: 'line of a private key', value };
}

function* inAddresses(text: string): Generator<Secret> {
  for (const [, user = '', password] of text.matchAll(CREDENTIALS)) {
    if (password && !isStandIn(password)) yield secretAt('password in an address', password, `://${user}:`);
    if (user.length >= 12 && (user.length < 16 ? looksRandom : mayBeRandom)(user))
      yield { kind: 'key in an address', value: user };
  }
  for (const [, path = ''] of text.matchAll(WEBHOOK)) {
    const parts = path.split('/');
    const first = parts.findIndex((part) => part.length >= 12 && isKey(part));
    const value = first > 0 && parts.slice(first).join('/');
    // A page about hooks in a repository has a commit in its path.
    if (value && !/\/(?:blob|commits?|tree)\//.test(path)) yield { kind: 'webhook address', value };
  }
}
