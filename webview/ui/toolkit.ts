// The toolkit is no longer maintained, so only this module knows it.
export { VSCodeButton as Button, VSCodeProgressRing as Spinner } from '@vscode/webview-ui-toolkit/react';
