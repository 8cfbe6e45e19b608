// The project's own secret files, and the values in them.
import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { count } from '../../../tree/text';
import type { IgnoreRules } from '../../../workspace/git/ignore-rules';
import { smallText } from '../../../workspace/small-text';
import { valuesOfIgnoredFile, valuesOfSecretFile } from '../detect/file-values';
import type { Secret } from '../detect/secret';
import { findSecrets } from '../secrets';
import { hasSecretName, type PrivateFiles } from './private-files';

const MOST_FOLDERS = 5000;
const SETTINGS =
  /\.(?:json|ya?ml|toml|ini|cfg|conf|config|properties|xml|txt)$|local|secret|credential|settings|config|token|passw|^\.\w+$/i;
/** An ignored file such as `db_password.txt`. */
const NAMED_FOR_A_SECRET = /(?:^|[._-])(?:passw(?:or)?d|secret|token|key)s?(?:\.txt)?$/i;
/** Other ignored folders hold what is built or installed. */
const SECRET_FOLDER =
  /^\.?(?:secrets?|credentials?|keys?|certs?|private|config|local|envs?|aws|kube|ssh|docker|streamlit)$/i;

export interface FileText {
  path: string;
  text: string;
}

/** `notes` say what could not be looked at. */
export async function secretFilesOf(files: PrivateFiles): Promise<{ texts: FileText[]; notes: string[] }> {
  const { rules, folder } = files;
  if (!rules) return { texts: [], notes: [] };
  const { paths, notes } = await search(rules, folder);
  const texts = paths.flatMap((path) => {
    const text = smallText(path);
    if (text === undefined && hasSecretName(path))
      notes.push(`${files.shown(path)} could not be read, so its values are not known.`);
    return text === undefined || text.includes('\0') ? [] : { path, text };
  });
  return { texts, notes };
}

/** The nearest first. The folders above the session's, up to the repository's top, count without those in them. */
async function search(rules: IgnoreRules, root: string): Promise<{ paths: string[]; notes: string[] }> {
  const above: string[] = [];
  for (let folder = root; folder !== rules.top;) above.push((folder = dirname(folder)));
  const folders = [root, ...above];
  const paths: string[] = [];
  for (const [index, folder] of folders.entries()) {
    if (index === MOST_FOLDERS)
      return {
        paths,
        notes: [`Secret files were looked for only in the nearest ${count(index, 'folder')}.`],
      };
    const items = await readdir(folder, { withFileTypes: true }).catch(() => []);
    // A Python environment is often called `env`.
    if (items.some(({ name }) => name === 'pyvenv.cfg')) continue;
    for (const item of items) {
      const path = join(folder, item.name);
      if (item.isDirectory()) {
        if (above.includes(folder) || item.name === '.git' || item.name === 'node_modules') continue;
        if (SECRET_FOLDER.test(item.name) || !rules.ignoredPart(path, true)) folders.push(path);
      } else if (hasSecretName(path)) paths.push(path);
      else if ((SETTINGS.test(item.name) || isInSecretFolder(path)) && rules.ignoredPart(path))
        paths.push(path);
    }
  }
  return { paths, notes: [] };
}

const isInSecretFolder = (path: string): boolean =>
  /^\.?(?:secrets?|credentials?|keys?)$/i.test(basename(dirname(path)));

export async function valuesIn(texts: FileText[], files: PrivateFiles): Promise<Secret[]> {
  const secrets: Secret[][] = [];
  for (const { path, text } of texts) {
    const file = files.shown(path);
    const isSecret = hasSecretName(path) || isInSecretFolder(path) || NAMED_FOR_A_SECRET.test(basename(path));
    if (!isSecret && !SETTINGS.test(basename(path))) continue;
    const values = isSecret
      ? valuesOfSecretFile(file, text, [basename(files.folder)])
      : valuesOfIgnoredFile(file, text);
    const found = (await findSecrets([text])).map((it) => ({
      ...it,
      place: it.place ? `${it.place} in ${file}` : file,
    }));
    secrets.push(found, [...values]);
  }
  return secrets.flat();
}
