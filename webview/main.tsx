import '@vscode/codicons/dist/codicon.css';
import '@xyflow/react/dist/base.css';
import './styles/base.css';
import './styles/canvas.css';
import './styles/cards.css';
import './styles/chrome.css';
import './styles/pane.css';
import './styles/prose.css';
import { createRoot } from 'react-dom/client';
import { App } from './app';
import { connect } from './state/host';
import { onKeyDown } from './state/keyboard';
import { receive } from './state/receive';
import { keepSaving } from './state/saved';

connect(receive);
keepSaving();
document.addEventListener('keydown', onKeyDown);
createRoot(document.body.appendChild(document.createElement('main'))).render(<App />);
