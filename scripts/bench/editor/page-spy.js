// Runs in every frame of the editor, and takes times there, so that none includes the driver's delays.
(() => {
  /** A message posted from an animation frame arrives once that frame has been laid out and painted. */
  const afterPaint = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  const nextFrame = () => new Promise(requestAnimationFrame);

  /** By a timer, since a webview rewrites its document, which drops observers and animation frames. */
  async function whenDrawn(selector) {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve));
    await nextFrame().then(afterPaint);
    return Date.now();
  }

  const whenClicked = () =>
    new Promise((resolve) =>
      addEventListener('click', () => resolve(Date.now()), { capture: true, once: true }),
    );

  /** Scrolls up and back. Frames come at the display's rate, so this gives the mean work in one. */
  async function pan(frames, pixels) {
    const pane = document.querySelector('.react-flow__pane');
    const places = new Set();
    let work = 0;
    for (let frame = 0; frame < frames; frame++) {
      await nextFrame();
      const start = performance.now();
      const deltaY = frame < frames / 2 ? -pixels : pixels;
      pane.dispatchEvent(new WheelEvent('wheel', { deltaY, bubbles: true, cancelable: true }));
      await afterPaint();
      work += performance.now() - start;
      places.add(document.querySelector('.react-flow__viewport').style.transform);
    }
    // Far down a large tree the style is rounded, so that neighbouring frames read alike.
    if (places.size < frames / 10) throw new Error('The graph did not follow the wheel.');
    return work / frames;
  }

  window.spy = { whenDrawn, whenClicked, pan };
  if (window === top) return;
  window.spy.firstPaint = whenDrawn('.turn-row[aria-current]');
  window.spy.wholeTree = whenDrawn('main:has(.totals[aria-busy=false]) .turn-row[aria-current]');
})();
