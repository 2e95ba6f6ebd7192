/** The shapes of the server's answers, as docs/clients/api.md describes them. Only types. */

/** @typedef {import("../rules/types.js").Game} Game */
/** @typedef {import("../live/messages.js").Race} Race */
/** @typedef {import("../live/messages.js").Standing} Standing */

/** @typedef {{id: string, name: string, claimed?: boolean}} Player */
/** @typedef {{rating: number, races: number, provisional: boolean, on_ladder: boolean}} Rating */
/** @typedef {Player & {ratings: Record<string, Rating>}} Profile */
/** @typedef {{code: string, rated_at: string, rating: number, change: number, opponent: Player}} RatingChange */
/** @typedef {{player: Player | null, share_url: string | null, version: string, signed_out: boolean}} Session */

/**
 * @typedef {object} Attempt
 * @property {string} code
 * @property {Race["status"]} status
 * @property {Standing | null} standing
 * @property {number | null} points
 * @property {string | null} share
 */

/**
 * @typedef {object} Daily
 * @property {string} game
 * @property {string} date
 * @property {string} next_at
 * @property {number} next_in Seconds.
 * @property {number} players
 * @property {Attempt | null} attempt
 * @property {number | null} streak
 * @property {string | null} left_running The code of an attempt from before midnight.
 */

/**
 * @typedef {object} ArchivedDay
 * @property {string} date
 * @property {Race["deal"]} deal
 * @property {Race["grade"]} grade
 * @property {number} players
 * @property {string | null} best The code of the attempt at the top of the day's board.
 */

/** @typedef {{player: string, name: string, place: number, points: number}} Placing */
/** @typedef {{player: string, name: string, place: number, rating: number, races: number}} Rung */
/** @typedef {Standing & {points: number, code: string}} DayEntry */
/** @typedef {DayEntry | (Placing & {played: number, won: number}) | Rung} BoardEntry */

/**
 * A day's board has `date`, a longer one `start` and `end`, and a ladder neither.
 * @typedef {object} Leaderboard
 * @property {string} [date]
 * @property {boolean} [archived] The day's deal is open, so each entry has a replay.
 * @property {string | null} [start]
 * @property {string | null} [end]
 * @property {number} total
 * @property {number} offset
 * @property {BoardEntry[]} entries
 * @property {BoardEntry | null} you
 */

/** @typedef {Placing & {wins: number, races: number, removed: boolean}} SeriesEntry */

/**
 * @typedef {object} Series
 * @property {number} rounds
 * @property {string} latest
 * @property {{code: string, round: number}[]} playing
 * @property {SeriesEntry[]} entries
 */

/**
 * @typedef {object} Result
 * @property {string} code
 * @property {string} game
 * @property {string} ended_at
 * @property {string | null} daily
 * @property {Race["kind"]} kind
 * @property {Race["deal"]} deal Null while it is sealed.
 * @property {boolean} hinted
 * @property {number} players
 * @property {Pick<Standing, "player" | "name" | "kind">[]} opponents The best placed few.
 * @property {Standing} standing
 */

/**
 * @typedef {object} UnfinishedRace
 * @property {string} code
 * @property {string} game
 * @property {Race["kind"]} kind
 * @property {"lobby" | "running" | "finished"} status
 * @property {number} round
 * @property {string | null} daily
 * @property {string} created_at
 * @property {"player" | "done" | "host"} role
 */

/** @typedef {{game: string, played: number, won: number, streak: number, best: Result[]}} GameStats */

/** @typedef {{at_ms: number, score: number}} Moment */
/** @typedef {{player: string, name: string, actions: Moment[]}} Run */
/** @typedef {{race: Race, board: import("../rules/types.js").Board, players: Run[]}} Replay */
/** @typedef {Moment & {changes: import("../rules/types.js").Change[]}} Step */

export {};
