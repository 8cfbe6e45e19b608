import type { HostMessage, Parcel } from '../../src/api/page/protocol';
import type { Row } from '../../src/api/page/views';

/** Puts together the messages that the host's outbox has split. */
export function inbox(receive: (message: HostMessage) => void): (text: string) => void {
  const ahead: Row[] = [];
  return (text) => {
    const parcel = JSON.parse(text) as Parcel;
    if (parcel.type === 'ahead') ahead.push(...parcel.rows);
    else receive('rows' in parcel ? { ...parcel, rows: ahead.splice(0).concat(parcel.rows) } : parcel);
  };
}
