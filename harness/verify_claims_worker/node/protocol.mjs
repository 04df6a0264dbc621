// The protocol between host and worker. Keep it in step with protocol.py.

export const VERSION = 1;
export const REQUEST = "request.json";
export const EVENT_LOG = "reply.jsonl";
export const OUTPUT = "output.log";

/** The environment or the request is at fault, so nothing can be said about the framework. */
export class CannotObserve extends Error {}

/** The request asks for something that JavaScript does not have. */
export class Unsupported extends CannotObserve {}
