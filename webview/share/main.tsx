// The navigator as a page of its own, which only reads.
import './stand-in';
import '../styles/all.css';
import './theme.css';
import './share.css';
import { createRoot } from 'react-dom/client';
import { connect } from '../state/host';
import { onReaderKeyDown } from '../state/keyboard';
import { receive } from '../state/receive';
import { getState, setState } from '../state/store';
import { SharedPage } from './page';
import { useDiffs } from './shared-page';

/** The others would change the session. */
const READING_KEYS = /^(Arrow\w+|Home|End|Enter|Escape|[ /0nNcCdD])$/;

connect((notification) => {
  receive(notification);
  // A reader starts at the beginning.
  setState({ scroll: { turnId: getState().outline.path[0]?.id } });
});
document.addEventListener('keydown', (event) => {
  if (event.key === 'Escape' && useDiffs.getState().shown) useDiffs.setState({ shown: null });
  else if (READING_KEYS.test(event.key)) onReaderKeyDown(event);
});
createRoot(document.body.appendChild(document.createElement('main'))).render(<SharedPage />);
