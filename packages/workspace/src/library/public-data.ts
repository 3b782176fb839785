// Turns a command's events, results and errors into the public ones: fewer fields, and no secrets.
import {
  type Action,
  actionWord,
  type DataEffect,
  describedEffect,
  type Failure,
  type LeftRelation,
  labelOf,
  maskPasswords,
  type Node,
  type NodeResult,
  noticeText,
  ownTime,
  type Place,
  partsOfId,
  reasonText,
  type Secrets,
  UNCHANGED,
  WhorlError,
  WITHHELD,
} from "@whorl/core";
import type { PlannedNode } from "@whorl/executor";
import type { CommandEvent } from "../call.ts";
import type { NodeEffect, NodeError, NodeOutcome, NodePlan, NodeSummary, WhorlEvent } from "./api.ts";

/** A node serves as its own place inside whorl, so only these two fields are copied. */
function placeOf(place: Place | undefined): Place | undefined {
  return place && { file: place.file, line: place.line };
}

export function nodeSummary(node: Node, { dataMask }: Secrets): NodeSummary {
  const { unique_id: id, resource_type: type, original_file_path: file } = node;
  return dataMask.value({ id, name: labelOf(node), type, file, dependsOn: [...node.depends_on.nodes] });
}

function nodeError({ message, place, hint, query }: Omit<Failure, "phase">, { mask, dataMask }: Secrets): NodeError {
  return {
    message: mask(maskPasswords(message)),
    place: placeOf(place),
    hint: hint && mask(hint),
    query: query && dataMask.text(query),
  };
}

function reasonsOf(action: Action | undefined, { mask }: Secrets): string[] {
  return action?.reasons.map((reason) => mask(reasonText(reason))) ?? [];
}

function nodeEffects(effects: readonly DataEffect[] | undefined, { dataMask }: Secrets): NodeEffect[] {
  return dataMask.value(effects?.map(describedEffect) ?? []);
}

export function orphanPlan({ nodeId: id, effect }: LeftRelation, secrets: Secrets): NodePlan {
  const node = secrets.dataMask.value({ id, ...partsOfId(id), file: "", dependsOn: [] });
  return {
    node,
    action: "skip",
    reasons: [reasonText({ kind: "no longer built" })],
    effects: nodeEffects([effect], secrets),
  };
}

export function nodePlan({ node, action, failure, effects }: PlannedNode, secrets: Secrets): NodePlan {
  const [reasons, error] = [reasonsOf(action, secrets), failure && nodeError(failure, secrets)];
  return {
    node: nodeSummary(node, secrets),
    action: actionWord(action),
    reasons,
    effects: nodeEffects(effects, secrets),
    error,
  };
}

export function nodeOutcome(result: NodeResult, secrets: Secrets): NodeOutcome {
  const { node, status, code, message, action, rowsAffected, cost, lastCost, startedAt, finishedAt } = result;
  const failure = result.failure ?? (message && ["error", "fail", "warn"].includes(status) ? { message } : undefined);
  return {
    node: nodeSummary(node, secrets),
    status: code === UNCHANGED ? "unchanged" : code === WITHHELD ? "withheld" : status,
    reasons: reasonsOf(action, secrets),
    effects: nodeEffects(result.effects, secrets),
    error: failure && nodeError(failure, secrets),
    ...{ rowsAffected, cost, lastCost, startedAt, finishedAt, duration: ownTime(result) },
  };
}

/** Undefined for an event that is not public. */
export function publicEvent(event: CommandEvent, secrets: Secrets): WhorlEvent | undefined {
  switch (event.kind) {
    case "began":
      return { kind: "began", total: event.total };
    case "started":
      return { kind: "started", node: nodeSummary(event.node, secrets) };
    case "progress":
      return { kind: "progress", node: event.node && nodeSummary(event.node, secrets), text: secrets.mask(event.text) };
    case "finished": {
      const checks = event.checks.map((check) => nodeOutcome(check, secrets));
      return { kind: "finished", outcome: nodeOutcome(event.result, secrets), checks };
    }
    case "log":
      return { kind: "log", level: event.level, text: secrets.mask(event.text) };
    case "notice":
      return { kind: "log", level: "info", text: secrets.mask(noticeText(event)) };
    case "warning":
      return { kind: "warning", name: event.name, text: secrets.mask(event.text), place: placeOf(event.place) };
    default:
      return undefined;
  }
}

/** The error is made anew, because its stack repeats the message and its cause may quote a secret. */
export function publicError(error: unknown, secrets: Secrets): unknown {
  if (error instanceof AggregateError) {
    const errors = error.errors.map((each) => publicError(each, secrets));
    return new AggregateError(errors, secrets.mask(error.message));
  }
  if (!(error instanceof WhorlError)) return error;
  const { message, place, hint } = nodeError(error, secrets);
  return new WhorlError(error.code, message, { place, hint });
}
