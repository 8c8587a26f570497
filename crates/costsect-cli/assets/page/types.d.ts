// What the solver tells the page. `src/render/picture/page/data.rs` writes it.

/** Decimal digits. A JavaScript number would round them beyond 2^53. */
type Position = string;
/** A decimal in the user's unit, after `~` if it is an estimate, or `≈` if it is to be shown rounded. */
type Amount = string;
type Verdict = "lower" | "hit" | "higher" | "fail" | "pass";
/** Candidates, with both ends included. */
type Stretch = { from: Position; to: Position };
/** A stretch of the board or of a table, as indices into its positions. */
type Cell = { first: number; last: number };

/** `rest` is the cost of finishing, and is absent if the search is over. */
type Answer = { verdict: Verdict; price: Amount; rest?: Amount; chance: number };
type Fork = Stretch & { probe: Position; cost: Amount; answers: Answer[] };
type Round = { probe: Position; verdict: Verdict; price: Amount };
type Bill = { secret: Position; plan: Amount; midpoint: Amount };

/** Each triangle is indexed by `[first][last - first]`. */
type Table = { positions: Position[]; costs: Amount[][] };
type Board = Table & {
  probes: (number | null)[][];
  trials: Amount[][][] | null;
  prices: Partial<Record<Verdict, Amount>>[];
  chances: number[];
};

type Data = {
  whole: Stretch;
  firstProbe: Position;
  isPassFail: boolean;
  isOnAverage: boolean;
  isOptimal: boolean;
  isTime: boolean;
  labels: Record<Position, string | undefined>;
  tree: { forks: Fork[]; costliest: Stretch };
  firstProbes: Fork[];
  bills: Bill[];
  game: { opening: Round[]; board: Board };
  sampled: Table | null;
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
