// The materializations: an action in, changes out.
export {};
