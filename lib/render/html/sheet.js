// One table and metric against a chosen baseline. Shares, differences and changes are worked out
// here. Verdicts, net changes and agreement come with the data, and hold for its first run alone.

const VERDICT_TONES = { worse: "bad", better: "good", unsure: "doubt" };
const PATH_KEYS = ["module", "source"];

class Sheet {
	constructor(table, measure, baseline) {
		Object.assign(this, { table, measure, baseline });
		this.original = baseline === 0;
		this.runs = range(table.runs.length);
		this.keys = table.keys;
		this.totalRow = table.matched + table.unmatched;
		this.moduleKey = table.keys.find(key => key.label === "module");
		// Without keys there is one row at most, so the metrics take the place of rows.
		this.counters = table.keys.length === 0;
		this.mainKey = Math.max(0, table.keys.findIndex(key => key.label === "symbol"));
		this.rows = range(this.counters ? table.runs[0].columns.length : table.matched);
		this.unmatchedRows = this.counters ? [] : range(table.unmatched, table.matched);
		this.shortened = new Map();
	}

	// The data is already in this order for its own baseline and first metric.
	rowsByDistance() {
		return this.counters || (this.original && this.measure === 0) ? this.rows
			: sortedBy(this.rows, row => this.distance(row), true);
	}

	runName(run) {
		return this.table.runs[run].name;
	}

	column(run, row = 0) {
		return this.table.runs[run].columns[this.counters ? row : this.measure];
	}

	names(row) {
		return this.counters ? [this.column(0, row).metric]
			: this.keys.map(key => report.names[key.names[row]]);
	}

	shortName(key, id) {
		if (!PATH_KEYS.includes(key.label))
			return report.names[id];
		if (!this.shortened.has(key))
			this.shortened.set(key, shortPaths(key.names));
		return this.shortened.get(key).get(id);
	}

	shortNames(row) {
		return this.counters ? this.names(row)
			: this.keys.map(key => this.shortName(key, key.names[row]));
	}

	// Whether a run compares with the baseline by value, not just by share.
	comparable(run, row) {
		const own = this.column(run, row), base = this.column(this.baseline, row);

		return own.measured && base.measured && own.metric === base.metric &&
			own.unit === base.unit && !own.relative && !base.relative;
	}

	judged(run, row) {
		return this.original && this.column(run, row).judged;
	}

	reading(row, run) {
		const column = this.column(run, row), stored = column.cells[this.counters ? 0 : row];
		const more = stored !== null && typeof stored === "object" ? stored : { v: stored };
		const value = real(more.v);
		const share = "share" in more ? real(more.share) : value / real(column.total);

		return { column, more, value, share };
	}

	cell(row, run) {
		const { column, more, value, share } = this.reading(row, run);
		const base = this.reading(row, this.baseline), compared = run !== this.baseline;
		const judgement = this.original ? more : {};
		const change = value === base.value ? 0 : (value - base.value) / Math.abs(base.value);
		const cell = {
			column, value, share, datum: more.v,
			spread: Math.abs(real(more.sd) / value),
			low: real(more.low), high: real(more.high),
			difference: compared ? Math.abs(share - base.share) : NaN,
			change: compared && this.comparable(run, row) ? change : NaN,
			verdict: judgement.verdict ?? "", needed: judgement.needed,
			net: real(judgement.net), threshold: real(judgement.threshold),
			netLow: real(judgement.netLow), netHigh: real(judgement.netHigh),
		};

		cell.tone = this.tone(cell, run, row);
		return cell;
	}

	// Where there are repeats, only a verdict may colour a change.
	tone(cell, run, row) {
		const runs = this.table.runs;

		if (this.judged(run, row) || runs[run].repeats + runs[this.baseline].repeats > 2)
			return VERDICT_TONES[cell.verdict] ?? "";
		if (!(Math.abs(cell.change) >= report.threshold) || !cell.column.worse)
			return "";
		return cell.change * cell.column.worse > 0 ? "bad" : "good";
	}

	// How far a row strays from the baseline in any run; with one run, its size.
	distance(row) {
		const base = this.reading(row, this.baseline);

		if (this.runs.length === 1)
			return base.value;
		return Math.max(...this.runs.map(run => {
			const own = this.reading(row, run);

			return Math.abs(this.comparable(run)
				? ((own.value || 0) - (base.value || 0)) / (base.column.total ?? 1)
				: own.share - base.share) || 0;
		}));
	}

	// The names of one key, heaviest first, each with its rows' share of every run.
	groups(key, rows) {
		const groups = new Map();

		for (const row of rows) {
			const id = key.names[row];

			if (!groups.has(id))
				groups.set(id, { id, name: report.names[id], shares: this.runs.map(() => 0) });
			for (const run of this.runs)
				groups.get(id).shares[run] += this.reading(row, run).share || 0;
		}
		return sortedBy([...groups.values()], group => Math.max(...group.shares), true);
	}
}

// Maps the numbers of paths to their last parts, except where two would look alike.
function shortPaths(ids) {
	const paths = [...new Set(ids)].map(id => [id, baseName(report.names[id])]), uses = new Map();

	for (const [, name] of paths)
		uses.set(name, (uses.get(name) ?? 0) + 1);
	return new Map(paths.map(([id, name]) => [id, uses.get(name) > 1 ? report.names[id] : name]));
}

// A stable sort by numbers or strings. What is missing comes last in either direction.
function sortedBy(items, keyOf, falling = false) {
	const keys = items.map(keyOf), sign = falling ? -1 : 1;
	const missing = keys.map(Number.isNaN);

	return range(items.length)
		.sort((a, b) => missing[a] - missing[b] ||
			(keys[a] < keys[b] ? -sign : keys[a] > keys[b] ? sign : 0))
		.map(i => items[i]);
}
