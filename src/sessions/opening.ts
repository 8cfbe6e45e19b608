// What the store loads only once a session is opened. To list or search sessions needs none of it.
export { StoredBlobs } from '../store/blobs';
export { Journal } from '../store/journal';
export { encode } from '../store/line-codec';
export { Session } from './session';
export { UnsavedSession } from './unsaved';
