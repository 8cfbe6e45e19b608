// The user's comments for an agent, as the editor's own comment threads.
import * as vscode from 'vscode';
import * as z from 'zod';
import { asPrompt, codeIn, followed, type LineComment, type LineRange } from '../../features/review/comments';
import { relativeTo } from '../../tree/calls';
import { append } from '../../tree/collections';
import { causeOf, CoppiceError } from '../../tree/errors';
import { count, previewOf } from '../../tree/text';
import { taskFolderOf } from '../../workspace/copies/task-folder';
import type { Actions } from '../actions';
import { blameDocument } from '../blame/lookup';
import { choose } from '../dialogs/choose';
import { fileOf, RECORDED_SCHEME } from '../diffs';
import { DraftFile } from '../draft-file';
import { forLabel } from '../inert';
import { log } from '../log';
import type { Outcome } from '../window/place';

const saved = z.array(
  z.object({
    uri: z.string(),
    first: z.int(),
    last: z.int(),
    text: z.string(),
    said: z.array(z.string()),
    about: z.string(),
  }),
);

export class Comments implements vscode.Disposable {
  private readonly controller = vscode.comments.createCommentController('coppice', 'Coppice');
  /** Each with the text that its lines are counted in. */
  private readonly threads = new Map<vscode.CommentThread, Omit<LineComment, 'path'>>();
  private readonly file: DraftFile<z.infer<typeof saved>>;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    context: vscode.ExtensionContext,
    private readonly actions: Actions,
    /** The session that last changed a file which is still to review. */
    private readonly reviewedIn: (uri: vscode.Uri) => string | undefined,
  ) {
    this.file = new DraftFile(context, 'comments', saved);
    this.controller.options = {
      prompt: 'Comment for the agent…',
      placeHolder: 'What should the agent change here?',
    };
    this.offerAgain();
    for (const { uri, ...comment } of this.file.read() ?? [])
      this.show(this.controller.createCommentThread(vscode.Uri.parse(uri), rangeOf(comment), []), comment);
    this.subscriptions = vscode.Disposable.from(
      this.controller,
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.follow(document)),
      vscode.workspace.onDidOpenTextDocument((document) => this.follow(document)),
    );
    for (const document of vscode.workspace.textDocuments) this.follow(document);
    this.keep();
  }

  /** Only files to review and Coppice's own diffs get the editor's button in their margin. */
  offerAgain(): void {
    this.controller.commentingRangeProvider = {
      provideCommentingRanges: ({ uri, lineCount }) =>
        fileOf(uri) && (uri.scheme === RECORDED_SCHEME || this.reviewedIn(uri))
          ? [new vscode.Range(0, 0, lineCount - 1, 0)]
          : [],
    };
  }

  async addAtSelection(): Promise<void> {
    const { document, selection } = vscode.window.activeTextEditor ?? {};
    if (!document || !selection || !fileOf(document.uri)) throw new CoppiceError('Open a file first.');
    const text = await vscode.window.showInputBox({
      title: 'Comment for the agent',
      prompt: 'It is sent with your other comments, when you send those.',
      ignoreFocusOut: true,
    });
    const last = selection.end.line - Number(selection.end.character === 0 && !selection.isSingleLine);
    if (text)
      await this.add(
        this.controller.createCommentThread(document.uri, rangeOf({ first: selection.start.line, last }), []),
        text,
      );
  }

  /** One prompt for each session that wrote some of the lines. */
  async send(): Promise<Outcome | undefined> {
    const { window } = this.actions;
    if (this.threads.size === 0)
      throw new CoppiceError(
        'There is no comment to send. Add one in the margin of a diff, or with “Coppice: Comment for the Agent”.',
      );
    const bySession = new Map<string | null, vscode.CommentThread[]>();
    for (const thread of [...this.threads.keys()]) append(bySession, await this.addresseeOf(thread), thread);
    let outcome: Outcome | undefined;
    for (const [sessionId, threads] of bySession) {
      this.actions.report(outcome);
      const session = (await this.actions.shared.directory.sessions()).find(({ id }) => id === sessionId);
      const root =
        taskFolderOf(window.engine.store.home, session?.id ?? 'none')?.root ?? window.engine.host.workspace;
      const text = asPrompt(
        threads.flatMap((thread) => {
          const comment = this.threads.get(thread);
          return comment ? { ...comment, path: relativeTo(root, fileOf(thread.uri)?.fsPath ?? '') } : [];
        }),
      );
      const way =
        session?.source && !session.stored?.agentSessions.length ? await askHow(session.title) : 'send';
      if (!way) return undefined;
      if (way === 'copy') await vscode.env.clipboard.writeText(text);
      const isRunning = [...window.engine.runs.all].some(
        (run) => run.session.id === sessionId && !run.isInCopy,
      );
      outcome = await (way === 'copy'
        ? window.say(`Copied ${count(threads.length, 'comment')}. Paste that in the agent’s terminal.`)
        : this.actions.run(
            { type: isRunning ? 'enqueue' : 'prompt', text },
            { at: { sessionId } },
            'palette',
          ));
      if (outcome && outcome.type !== 'failed') this.remove(threads);
    }
    return outcome;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The session that wrote its lines, or else the one that is open. */
  private async addresseeOf(thread: vscode.CommentThread): Promise<string | null> {
    const { window } = this.actions;
    const document = await Promise.resolve(vscode.workspace.openTextDocument(thread.uri)).catch(
      () => undefined,
    );
    if (document) this.follow(document);
    const { first = 0, last = 0 } = this.threads.get(thread) ?? {};
    const owners = document ? (await blameDocument(window, document)).owners.slice(first, last + 1) : [];
    return owners.find(Boolean)?.sessionId ?? this.reviewedIn(thread.uri) ?? window.current.place.sessionId;
  }

  async add(thread: vscode.CommentThread, said: string): Promise<void> {
    const { start, end } = thread.range ?? new vscode.Range(0, 0, 0, 0);
    const text = (await vscode.workspace.openTextDocument(thread.uri)).getText();
    const range = { first: start.line, last: end.line };
    const known = this.threads.get(thread) ?? { ...range, text, said: [], about: codeIn(text, range) };
    this.show(thread, { ...known, said: [...known.said, said] });
    this.keep();
  }

  private show(thread: vscode.CommentThread, comment: Omit<LineComment, 'path'>): void {
    this.threads.set(thread, comment);
    thread.comments = comment.said.map((body) => ({
      body,
      mode: vscode.CommentMode.Preview,
      author: { name: 'You' },
    }));
    thread.label = 'For the agent';
    // A box for replies would take more room than the comment.
    thread.canReply = false;
    thread.collapsibleState = vscode.CommentThreadCollapsibleState.Expanded;
  }

  remove(threads: vscode.CommentThread[]): void {
    for (const thread of threads) {
      this.threads.delete(thread);
      thread.dispose();
    }
    this.keep();
  }

  private follow(document: vscode.TextDocument): void {
    const own = [...this.threads].filter(([{ uri }]) => uri.toString() === document.uri.toString());
    const text = own.length > 0 ? document.getText() : '';
    const moved = own.filter(([, comment]) => comment.text !== text);
    for (const [thread, comment] of moved) {
      const [range = comment] = followed(comment.text, text, [comment]);
      this.threads.set(thread, { ...comment, ...range, text });
      thread.range = rangeOf(range);
    }
    if (moved.length > 0) this.keep();
  }

  private keep(): void {
    const hasComments = this.threads.size > 0;
    void vscode.commands.executeCommand('setContext', 'coppice.hasComments', hasComments);
    try {
      if (hasComments)
        this.file.keep([...this.threads].map(([{ uri }, comment]) => ({ ...comment, uri: uri.toString() })));
      else this.file.remove();
    } catch (error) {
      log.warn(`The comments were not saved: ${causeOf(error)}.`);
    }
  }
}

const rangeOf = ({ first, last }: LineRange): vscode.Range => new vscode.Range(first, 0, last, 0);

const askHow = (title: string): Promise<'copy' | 'send' | undefined> =>
  choose(forLabel(`“${previewOf(title, 50)}” ran in a terminal`), '', [
    {
      label: '$(clippy) Copy the comments',
      description: 'to paste in that terminal',
      value: 'copy' as const,
    },
    {
      label: '$(send) Send them from here',
      description: 'The session goes on in Coppice',
      value: 'send' as const,
    },
  ]);
