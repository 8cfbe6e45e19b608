// The project's own secret files, and the values in them.
import { basename, dirname } from 'node:path';
import { smallText } from '../../../workspace/small-text';
import { valuesOfIgnoredFile, valuesOfSecretFile } from '../detect/file-values';
import type { Secret } from '../detect/secret';
import { findSecrets } from '../secrets';
import { hasSecretName, type PrivateFiles } from './private-files';
import type { ProjectFile } from './project-files';

const SETTINGS =
  /\.(?:json|ya?ml|toml|ini|cfg|conf|config|properties|xml|txt)$|local|secret|credential|settings|config|token|passw|^\.\w+$/i;
/** An ignored file such as `db_password.txt`. */
const NAMED_FOR_A_SECRET = /(?:^|[._-])(?:passw(?:or)?d|secret|token|key)s?(?:\.txt)?$/i;
const VARIABLE = /(?<=^[\s\d→|:+-]{0,12}(?:export )?)[A-Z][A-Z\d_]*=.+/gm;

export interface FileText {
  path: string;
  text: string;
}

/** `notes` say what could not be looked at. */
export function secretFilesIn(
  all: ProjectFile[],
  files: PrivateFiles,
): { texts: FileText[]; notes: string[] } {
  const notes: string[] = [];
  const texts = all.filter(mayHaveSecrets).flatMap(({ path }) => {
    const text = smallText(path);
    if (text === undefined && hasSecretName(path))
      notes.push(`${files.shown(path)} could not be read, so its values are not known.`);
    return text === undefined || text.includes('\0') ? [] : { path, text };
  });
  return { texts, notes };
}

const mayHaveSecrets = ({ path, isIgnored, mayBeBuilt }: ProjectFile): boolean =>
  hasSecretName(path) ||
  (isIgnored && !mayBeBuilt && (SETTINGS.test(basename(path)) || isInSecretFolder(path)));

/** Only these of what a tool showed of a secret file, as a command may have printed other files with it. */
export function variablesIn({ path, text }: FileText): FileText[] {
  const variables = hasSecretName(path) ? text.match(VARIABLE) : undefined;
  return variables ? [{ path, text: variables.join('\n') }] : [];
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
