import './styles/all.css';
import { createRoot } from 'react-dom/client';
import { App } from './app';
import { connect } from './state/host';
import { onKeyDown } from './state/keyboard';
import { receive } from './state/receive';
import { keepSaving } from './state/saved';
import { onPointerDown } from './state/typing';

connect(receive);
keepSaving();
document.addEventListener('keydown', onKeyDown);
document.addEventListener('pointerdown', onPointerDown, { capture: true });
createRoot(document.body.appendChild(document.createElement('main'))).render(<App />);
