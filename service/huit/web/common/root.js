// The path under which Huit is served: empty, or a prefix such as /huit.

export const ROOT = new URL("../..", import.meta.url).pathname.slice(0, -1);
