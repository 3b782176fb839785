// Finds the git address of a `private:` package.

import { didYouMean, type Environment, isObject, WhorlError } from "@whorl/core";

const VARIABLE = "DBT_ENV_PRIVATE_GIT_PROVIDER_INFO";
const AZURE = "git@ssh.dev.azure.com:v3/{name}";
const SSH_ADDRESSES: ReadonlyMap<string, string> = new Map([
  ["github", "git@github.com:{name}.git"],
  ["gitlab", "git@gitlab.com:{name}.git"],
  ["ado", AZURE],
  ["azure_devops", AZURE],
  ["azure_active_directory", AZURE],
]);

interface Account {
  readonly org: string;
  readonly url: string;
  readonly token: string;
  readonly provider?: string;
}

/** Uses the first fitting account in the variable or, where that lists none, the provider's SSH address. */
export function privateAddress(name: string, provider: string | undefined, env: Environment): string {
  const ssh = SSH_ADDRESSES.get(provider ?? "github");
  if (!ssh) {
    throw new WhorlError("INVALID_PACKAGES", `'${provider}' is not a provider.`, {
      hint: didYouMean(provider ?? "", SSH_ADDRESSES.keys()) ?? "Use github, gitlab or ado.",
    });
  }
  const [org, ...groups] = name.split("/");
  const repo = groups.pop();
  if (!repo) throw new WhorlError("INVALID_PACKAGES", "A private package is named as organization/repository.");
  const accounts = readAccounts(env);
  if (accounts.length === 0) {
    if (ssh !== AZURE || groups.length > 0) return ssh.replace("{name}", () => name);
    throw new WhorlError("INVALID_PACKAGES", "On Azure DevOps, a package is named as organization/project/repository.");
  }
  const addresses = accounts
    .filter((account) => account.org === org && (!provider || SSH_ADDRESSES.get(account.provider ?? provider) === ssh))
    .map(({ url, token }) =>
      url
        .replaceAll("{token}", encodeURIComponent(token))
        .replace(/\{(group|project)\}/g, () => groups.join("/"))
        .replace("{repo}", () => repo),
    );
  const endingIn = (end: string): string | undefined =>
    addresses.find((url) =>
      url
        .replace(/\.git$/, "")
        .replace("/_git/", "/")
        .endsWith(`/${end}`),
    );
  // An older Azure DevOps name leaves out the project, and an older address has the organization in its host.
  const address = endingIn(name) ?? endingIn([...groups, repo].join("/"));
  if (address) return address;
  throw new WhorlError("INVALID_PACKAGES", `${VARIABLE} has no entry that fits ${name}.`);
}

function isAccount(value: unknown): value is Account {
  return isObject(value) && [value.org, value.url, value.token].every((field) => typeof field === "string");
}

function readAccounts(env: Environment): Account[] {
  try {
    const accounts: unknown = JSON.parse(env[VARIABLE] || "[]");
    if (Array.isArray(accounts) && accounts.every(isAccount)) return accounts;
  } catch {
    // The parser's message quotes the text, tokens and all.
  }
  throw new WhorlError("INVALID_PACKAGES", `${VARIABLE} must be a JSON list of objects with org, url and token.`);
}
