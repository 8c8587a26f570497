// What the solver tells the page. `src/render/picture/page/` writes it.

/** Decimal digits. A JavaScript number would round them beyond 2^53. */
type Position = string;
/** A decimal in the user's unit, after `~` if it is an estimate, or `≈` if it is to be shown
 * rounded. An upper bound starts with `≤`. */
type Amount = string;
type Verdict = "lower" | "hit" | "higher" | "fail" | "pass";
/** Candidates, with both ends included. Under a cap, `failures` counts those that led here. */
type Stretch = { from: Position; to: Position; failures?: number };
/** A stretch of a table, as indices into its positions. */
type Cell = { first: number; last: number };

/** `rest` is the cost of finishing, and is absent if the search is over. */
type Answer = { verdict: Verdict; price: Amount; rest?: Amount; chance: number };
type Fork = Stretch & { probe: Position; cost: Amount; answers: Answer[] };
type Prices = Partial<Record<Verdict, Amount>>;
type Bill = { secret: Position; plan: Amount; midpoint: Amount };

/** Each triangle is indexed by `[first][last - first]`. */
type Table = { positions: Position[]; costs: Amount[][] };
/** All that can happen on a few candidates, after so many failures. */
type Board = Table & {
  failures: number;
  probes: (number | null)[][];
  trials: Amount[][][] | null;
  chances: number[];
};

/** What the page can look up. A file brings all of it, and a server more as it is asked. */
type Facts = {
  labels: Record<Position, string | undefined>;
  prices: Record<Position, Prices | undefined>;
  /** The plan's own. */
  forks: Fork[];
  boards: Board[];
};

type Data = {
  whole: Stretch;
  cost: Amount;
  firstProbe: Position | null;
  /** "guess" or "probe". */
  noun: string;
  /** "at worst" or "on average". */
  measure: string;
  isPassFail: boolean;
  isOnAverage: boolean;
  isOptimal: boolean;
  isTime: boolean;
  maxFailures: number | null;
  /** What the labels are like. Digits and numbers take the place of the positions. */
  naming: "none" | "digits" | "numbers" | "text";
  /** The costliest secret, where the costliest answers do not lead to it. */
  costliest: Position | null;
  /** Where a game starts, and where a file hides its random secret. */
  game: { start: Stretch; hiding: Stretch };
};

type Figures = {
  firstProbes: Fork[];
  bills: Bill[];
  /** Stands in for a board in the heat map, where none covers the whole problem. */
  sampled: Table | null;
};

/** What the server can be asked. `src/render/picture/page/question.rs` answers. */
type Question =
  | { ask: "lesson" | "scores" | "figures" | "secret" }
  | { ask: "subtree"; within: Stretch; most: number }
  | { ask: "trial"; within: Stretch; probe: Position }
  | { ask: "prices"; positions: Position[] }
  | { ask: "labels"; within: Stretch; text: string }
  | { ask: "bill"; secret: Position | null };
/** Each question fills the fields that it is about. */
type Reply = {
  facts: Facts;
  html: string;
  data: Data;
  figures: Figures;
  trial: Fork;
  secret: Position;
  paid?: Amount;
};
type Ask = (question: Question) => Promise<Reply>;

/** One probe of a game. `loss` is what it costs beyond the plan's, by the objective. */
type Round = {
  probe: Position;
  verdict: Verdict;
  price: Amount;
  left: Stretch;
  isLast: boolean;
  planned: Position;
  loss: Amount | null;
};

/** A point of the tree. `rest` is absent where the search is over. */
type Twig = {
  left: Stretch;
  rest?: Amount;
  isCostliest: boolean;
  from?: { parent: Twig; probe: Position; answer: Answer };
};

/** The figures of a chart. Each series has an amount for each position. */
type Series = { name: string; look: "plan" | "midpoint"; amounts: Amount[] };
type Plot = {
  title: string;
  positions: Position[];
  series: Series[];
  /** How to draw too many points for bars. */
  dense: "line" | "dots";
  /** The point that is selected at first. */
  start: number;
  /** A word to keep at that point. */
  flag?: string;
  explain: (index: number) => Node[];
};
