/**
 * The wire types, which `make types` generates from the server's schemas, and names for some of
 * their parts. The server does not serve this file or `wire.d.ts`.
 */

import type * as wire from "./wire.js";

export type * from "./wire.js";

/** A board holds every pile by name, each with its bottom card first. */
export type Board = wire.Replay["board"];
export type Action = wire.TimedAction["action"];
export type RaceKind = wire.RaceView["kind"];
export type ErrorCode = wire.ErrorBody["code"];
export type Leaderboard = wire.DayBoard | wire.PeriodBoard | wire.Ladder;
export type LeaderboardEntry = Leaderboard["entries"][number];

export type Method = keyof wire.Endpoints;
/** A route is an endpoint's path below `api/`, such as "races/{code}". */
export type Route<M extends Method> = keyof wire.Endpoints[M] & string;
type Part<M extends Method, R extends Route<M>, Name extends string> =
  wire.Endpoints[M][R] extends Record<Name, infer Value> ? Value : never;

/** An endpoint's parameters are those of its path and those of its query, in one object. */
export type Params<M extends Method, R extends Route<M>> = Part<M, R, "params">;
export type Body<M extends Method, R extends Route<M>> = Part<M, R, "body">;
export type Answer<M extends Method, R extends Route<M>> = Part<M, R, "answer">;

/** The parameters may be left out of a call if none of them is required. */
export type ParamsArgument<M extends Method, R extends Route<M>> =
  Record<never, never> extends Params<M, R> ? [params?: Params<M, R>] : [params: Params<M, R>];
/** A call passes a body exactly if its endpoint takes one. */
export type SendArguments<M extends Method, R extends Route<M>> = [Body<M, R>] extends [never]
  ? ParamsArgument<M, R>
  : [params: Params<M, R>, body: Body<M, R>];
