import { useEffect } from 'react';
import { ask, getState, setState, useNavigator } from './store';

const SETTLE_MS = 300;

/** Git is asked again after a turn, after an action, and when the user comes back from elsewhere. */
export function useFreshFates(): void {
  const moment = useNavigator(({ session, isGlimpse, outline, cards }) => {
    if (!session || isGlimpse || session.runs.length > 0) return undefined;
    // A turn that runs in a terminal is no run of this window's, and its files come after its prompt.
    const files = cards.get(session.leafId ?? '')?.files;
    return [session.id, outline.turns.length, session.leafEntryId, files].join();
  });
  const notice = useNavigator((state) => state.notice);
  const outline = useNavigator((state) => state.outline);
  useEffect(() => {
    if (!moment) return undefined;
    const refresh = (): void =>
      void ask({ type: 'fates' }).then(
        (fates) => getState().outline === outline && setState({ fates: new Map(fates) }),
        () => undefined,
      );
    const timer = setTimeout(refresh, SETTLE_MS);
    window.addEventListener('focus', refresh);
    return () => {
      clearTimeout(timer);
      window.removeEventListener('focus', refresh);
    };
  }, [moment, notice, outline]);
}
