// The server's answers that several modules share.

/** @typedef {Record<string, number>} Goods */
/** @typedef {Record<string, unknown>} Step A step in the plan format. Only the server reads it. */
/** @typedef {{player: number, turns: unknown[]}} Plan */
/** @typedef {{card: string, steps: string[]}} TurnWords */
/** @typedef {{name: string, x: number, y: number, about: string, outside?: boolean}} Hex */
/** @typedef {{parts: string[], box: [number, number, number, number], hexes: Hex[]}} Picture */
/** @typedef {{part: string, text: string, field: string, hexes: string[]}} Fault */

/**
 * @typedef {object} Player
 * @property {string} name
 * @property {string} fill
 * @property {string} ink
 * @property {string?} team
 * @property {string?} character
 * @property {number} cash
 * @property {number?} score
 * @property {number} tokens
 * @property {number} airship
 * @property {number} train
 * @property {string?} ship
 * @property {Goods} hold
 * @property {number?} capacity
 * @property {number} diamonds
 * @property {number?} diamond_limit
 * @property {Record<string, Goods>} depots
 * @property {string[]} cards
 * @property {boolean} is_acting
 * @property {string?} ability
 * @property {string?} special What the team's special card does.
 */

/** @typedef {{round: number, players: Player[], market: {good: string, price: number, tiles: number}[]}} Table */
/** @typedef {{picture: Picture, table: Table}} Shown */

/**
 * @typedef {object} Option
 * @property {string} label What the page sends back to pick it.
 * @property {string} group
 * @property {string} text
 * @property {string} note
 * @property {string?} hex
 * @property {string?} good
 * @property {{id: string, speed: number, order: number, diamonds: number}?} card
 * @property {string[]} reach
 */

/** @typedef {{options: Option[], trail: string[]}} Menu */
/** @typedef {Shown & {steps: Step[], picks: string[], menu: Menu}} Entered */
/** @typedef {Entered & {turns: TurnWords[], plan: Plan?, value?: number, optimum?: number}} EnteredPlan */

/**
 * @typedef {object} Line A plan or a move, with what the search expects of it.
 * @property {Plan?} plan
 * @property {TurnWords[]} turns
 * @property {number} win_chance
 * @property {number} win_error
 * @property {number} lead
 * @property {number} simulations
 * @property {boolean} exact
 * @property {string[]} reasons
 * @property {string[]} [hexes]
 */

/**
 * @typedef {object} About
 * @property {number[]} players The numbers of players that a game may have.
 * @property {number} rounds
 * @property {number} turns
 * @property {number} levels
 * @property {Record<string, string>} goods Each good's colour.
 * @property {string} symbols
 * @property {string} font
 * @property {string[]} characters
 * @property {string[]} seats
 * @property {string[]} boards
 * @property {string[]} corrections
 */

export {};
