// The library: open a project, select, defer, plan, build and retry.
export {};
