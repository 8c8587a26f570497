// What the solver tells the page. `src/render/picture/page/` writes it.

/** Decimal digits. A JavaScript number would round them beyond 2^53. */
type Position = string;
/** A decimal in the user's unit, after `~` if it is an estimate, or `≈` if it is to be shown
 * rounded. An upper bound starts with `≤`. */
type Amount = string;
type Verdict = "lower" | "hit" | "higher" | "fail" | "pass";
/** Candidates, with both ends included. Under a cap, `failures` counts those that led here. */
type Span = { from: Position; to: Position; failures?: number };
/** A span of a table, as indices into its positions. */
type Cell = { first: number; last: number };

/** `rest` is the cost of finishing, and is absent if the search is over. */
type Answer = { verdict: Verdict; price: Amount; rest?: Amount; chance: number };
type Fork = Span & { probe: Position; cost: Amount; answers: Answer[] };
type Prices = Partial<Record<Verdict, Amount>>;
type SecretCost = { secret: Position; plan: Amount; baseline: Amount };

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
  whole: Span;
  cost: Amount;
  firstProbe: Position | null;
  /** "guess" or "probe". */
  noun: string;
  /** "at worst" or "on average". */
  measure: string;
  /** What the plan is compared with. */
  baseline: string;
  isPassFail: boolean;
  isOnAverage: boolean;
  isOptimal: boolean;
  isTime: boolean;
  maxFailures: number | null;
  /** What the labels are like. Digits and numbers take the place of the positions.
   * Mixed labels are text, and some numbers that could be taken for positions. */
  naming: "none" | "digits" | "numbers" | "text" | "mixed";
  /** The costliest secret, where the costliest answers do not lead to it. */
  costliest: Position | null;
  /** Where a game starts, and where a file hides its random secret. */
  game: { start: Span; secretRange: Span };
};

type Figures = {
  firstProbes: Fork[];
  secretCosts: SecretCost[];
  /** Stands in for a board in the heat map, where none covers the whole problem. */
  sampled: Table | null;
};

/** What the server can be asked. `src/render/picture/page/question.rs` answers. */
type Question =
  | { ask: "page" | "scores" | "figures" | "secret" }
  | { ask: "subtree"; within: Span; most: number }
  | { ask: "trial"; within: Span; probe: Position }
  | { ask: "prices"; positions: Position[] }
  | { ask: "labels"; within: Span; text: string }
  | { ask: "secretCost"; secret: Position | null };
/** Each question fills the fields that it is about. */
type Reply = {
  facts: Facts;
  html: string;
  data: Data;
  figures: Figures;
  trial: Fork;
  secret: Position;
  paid?: Amount;
  warnings: Notice[];
};
/** An error or a warning. Each offer has values for a field, with the texts of their buttons. */
type Notice = { message: string; field: string | null; offers: Offer[] };
type Offer = { field: string; lead: string; values: [string, string][] };
type Ask = (question: Question) => Promise<Reply>;

/** One probe of a game. `loss` is what it costs beyond the plan's, by the objective. */
type Round = {
  probe: Position;
  verdict: Verdict;
  price: Amount;
  left: Span;
  isLast: boolean;
  planned: Position;
  loss: Amount | null;
};

/** A node of the tree. `rest` is absent where the search is over. */
type TreeNode = {
  left: Span;
  rest?: Amount;
  isCostliest: boolean;
  from?: { parent: TreeNode; probe: Position; answer: Answer };
};

/** The figures of a chart. Each series has an amount for each position. */
type Series = { name: string; look: "plan" | "baseline"; amounts: Amount[] };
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
