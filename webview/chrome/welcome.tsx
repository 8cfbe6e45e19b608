import type { ReactElement } from 'react';
import { installed } from '../core/choices';
import { focusPrompt } from '../state/prompt';
import { act, useNavigator } from '../state/store';
import { Button } from '../ui/toolkit';
import { LatestSession } from './latest-session';

function choose(agent: string): void {
  act({ type: 'chooseAgent', agent });
  focusPrompt();
}

/** Stands where the conversation will be. */
export function Welcome(): ReactElement {
  const setup = useNavigator((state) => state.setup);
  const isUnchosen = setup !== null && setup.agentId === undefined;
  const own = isUnchosen ? installed(setup.agents) : [];
  const lacksModel = isUnchosen && own.length === 0;
  return (
    <div className="empty">
      <svg className="shape" width="88" height="104" aria-hidden>
        <path className="lines" d="M14 12v6q0 10 10 10h40q10 0 10 10v4M14 42v6q0 10 10 10h10q10 0 10 10v24" />
        <path className="dots" d="M74 42h0M44 72h0M44 94h0" />
        <path className="lines on-path" d="M14 12v70" />
        <path className="dots on-path" d="M14 12h0M14 42h0" />
        <path className="dots halo" d="M14 82h0" />
        <path className="dots leaf" d="M14 82h0" />
      </svg>
      <h2>Start a conversation</h2>
      <p>Every turn is kept in a tree. Go back to any of them, try another way, and lose nothing.</p>
      {lacksModel && (
        <p>
          {setup.problems.join(' ')} To get a model, add a server such as Ollama, LM Studio, llama.cpp or
          OpenRouter, or sign in to Copilot.
        </p>
      )}
      {own.length > 0 && (
        <div className="buttons" role="group" aria-label="Your agents">
          {own.map(({ id, name }) => (
            <Button key={id} onClick={() => choose(id)}>
              Use {name}
            </Button>
          ))}
        </div>
      )}
      <div className="buttons">
        <LatestSession />
        {isUnchosen && (
          <Button
            appearance={lacksModel ? 'primary' : 'secondary'}
            onClick={() => act({ type: 'addEndpoint' })}
          >
            Add a model endpoint
          </Button>
        )}
        {lacksModel && (
          <Button onClick={() => act({ type: 'chooseAgent' })}>Use Claude Code, Codex or pi</Button>
        )}
        <Button appearance="secondary" onClick={() => act({ type: 'resume' })}>
          Resume a session…
        </Button>
        <Button appearance="secondary" onClick={() => act({ type: 'openSample' })}>
          Explore the sample
        </Button>
      </div>
    </div>
  );
}
