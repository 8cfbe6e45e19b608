// Texts made of similar blocks, where the test knows which block is which and the code sees only lines.
import fc from 'fast-check';

export interface Item {
  id: string;
  name: string;
  on: boolean | string;
  size: number;
  extra?: boolean;
}

const STYLES = [
  ({ name, on, size, extra }: Item) =>
    `  {\n    "on": ${on},\n    "size": ${size},\n${extra ? '    "extra": 1,\n' : ''}    "name": "${name}"\n  },\n`,
  ({ name, on, size, extra }: Item) =>
    `  {\n    "name": "${name}",\n    "on": ${on},\n${extra ? '    "extra": 1,\n' : ''}    "size": ${size}\n  },\n`,
  ({ name, on, size, extra }: Item) =>
    `  ${name}:\n    size: ${size}\n    options:\n      on: ${on}\n${extra ? '      extra: 1\n' : ''}`,
  ({ name, on, size, extra }: Item) =>
    `@route("/${name}")\n@login\ndef ${name}():\n    u = user(${on})\n${extra ? '    check()\n' : ''}    return load(u, ${size})\n\n\n`,
  ({ name, on, size, extra }: Item) =>
    `/** Doc. */\nfunction ${name}() {\n  if (on === ${on}) {\n    wait(${size});\n${extra ? '    check();\n' : ''}  }\n}\n\n`,
];

export const anyStyle = fc
  .constantFrom(...STYLES)
  .map((style) => (items: Item[]) => `top:\n${items.map(style).join('')}end\n`);

export const someItems = fc
  .array(fc.boolean(), { minLength: 2, maxLength: 5 })
  .map((flags): Item[] => flags.map((on, at) => ({ id: `id${at}`, name: `item${at}`, on, size: 3 })));

export const anyEdit = fc.record({
  kind: fc.constantFrom('move', 'insert', 'delete', 'rename', 'switch'),
  at: fc.nat(5),
  to: fc.nat(5),
  on: fc.boolean(),
});

export function edited(items: Item[], edits): Item[] {
  return edits.reduce((now: Item[], { kind, at, to, on }, serial) => {
    const [index, name] = [at % now.length, `mine${serial}`];
    const [item, rest] = [now[index], now.toSpliced(index, 1)];
    if (kind === 'insert') return now.toSpliced(to, 0, { id: name, name, on, size: 3 });
    if (kind === 'move') return rest.toSpliced(to, 0, item);
    if (kind === 'delete') return rest;
    return now.with(index, kind === 'rename' ? { ...item, name } : { ...item, on: !item.on });
  }, items);
}
