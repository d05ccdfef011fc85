// One metric of one table against one baseline, as rows.c wrote it.

const TOTAL = -1; // as a row
const NO_CELL = { text: "", datum: null, number: NaN, tone: "", extras: [] };
const NOUNS = { symbol: "function", source: "line", time: "interval", comm: "thread name" };

// A run keeps its colour under another baseline. The grey one is left to a baseline with rivals.
const RUN_ORDER = new Map(report.runs?.map((name, i) => [name, report.runs.length > 1 ? i : 1]));
const BASELINES = [...new Set(report.views?.map(view => view.baseline))];

function readCell([text, datum, tone, ...extras]) {
	return { text, datum, number: real(datum), tone: TONES[tone], extras };
}

const pooledCell = remembering(id => (id ? readCell(pool[id]) : NO_CELL));

// A cell that the page has added up itself is not in the pool.
function cellAt(cell) {
	return Array.isArray(cell) ? readCell(cell) : pooledCell(cell);
}

// Maps keys to names. A stack is named by its last function and that one's caller.
function namesAt(id, keys) {
	const names = {};

	keys.forEach((key, i) => {
		const item = pool[pool[id][i]];

		if (key !== "stack")
			names[key] = item;
		else
			Object.assign(names, { symbol: pool[item?.[1]] ?? UNKNOWN },
				item?.[0] && { caller: pool[pool[item[0]][1]] });
	});
	return names;
}

// From the root.
function framesOf(stack) {
	const frames = [];

	for (; stack; stack = pool[stack][0])
		frames.push(pool[pool[stack][1]]);
	return frames.length > 0 ? frames.reverse() : [UNKNOWN];
}

class Run {
	constructor(data) {
		const self = data.selfColumns?.[0];

		Object.assign(this, data,
			{ data, colour: RUN_ORDER.get(data.name), total: real(data.total) });
		this.metric = pool[data.metric][0];
		this.slots = data.positions && new Map(data.positions.map((row, slot) => [row, slot]));
		if (self)
			this.columns = [...data.columns, { ...self, figure: "self", label: "self" }];
	}

	column(figure) {
		return this.columns.find(column => column.figure === figure);
	}

	// The rows that are not listed share one cell, which comes just before the total's.
	cell(figure, row) {
		const slot = row === TOTAL || !this.slots ? row : (this.slots.get(row) ?? this.slots.size);

		return cellAt(this.column(figure)?.cells.at(slot) ?? 0);
	}

	// The change on which verdicts rest.
	change(row) {
		return this.cell(this.column("net") ? "net" : "change", row);
	}
}

class Table {
	constructor(data) {
		Object.assign(this, data, { ids: data.rows, runs: data.runs.map(run => new Run(run)) });
		this.baseline = this.runs[0];
		// Without keys, the metrics take the place of rows.
		this.counters = data.keys.length === 0;
		this.keys = this.counters ? ["metric"] : data.keys;
		this.mainKey = ["symbol", "stack"].find(key => this.keys.includes(key)) ?? this.keys.at(-1);
		this.rows = range(data.matched).filter(row => !this.chained?.[row]);
		if (!this.ordered && !this.counters)
			this.rows = sortedBy(this.rows,
				row => largest(this.runs.map(run => run.cell("value", row).number)), true);
		this.unmatchedRows = range(data.rows.length - data.matched, data.matched);
		// A function that the baseline lacks shows the module that it was recorded in.
		this.newModules = new Map(data.newModules);
		this.knownGroups = {};
		this.names = remembering(
			row => (this.counters ? { metric: this.ids[row] } : namesAt(this.ids[row], this.keys)));
		this.shortener = remembering(key => (PATH_KEYS.includes(key)
			? shortPaths(this.ids.map((_, row) => this.name(row, key))) : name => name));
	}

	get noun() {
		const keys = this.keys.filter(key => key !== "module" && key !== "rank");

		return keys.length > 1 || this.depths ? "row" : (NOUNS[this.mainKey] ?? this.mainKey);
	}

	// The first of these names that is a run other than the baseline; or else any such run.
	compared(...names) {
		const others = this.runs.slice(1);

		return names.map(name => others.find(run => run.name === name)).find(Boolean) ?? others[0];
	}

	// The row that is selected, unless several are.
	selectedRow() {
		const rows =
			[...this.rows, ...this.unmatchedRows].filter(row => isSelected(this.names(row)));

		return rows.length === 1 ? rows[0] : undefined;
	}

	frames(row) {
		return framesOf(pool[this.ids[row]][this.keys.indexOf("stack")]);
	}

	// In a tree, a chain of callers that say the same as their last callee takes one row.
	shownFrames(row) {
		let count = 1;

		while (this.chained?.[row - count])
			count++;

		const frames = this.frames(row).slice(this.depths ? -count : 0);

		return count > 3 ? [`${shortSymbol(frames[0])} > ${ELLIPSIS}`, frames.at(-1)] : frames;
	}

	name(row, key) {
		if (key === "stack")
			return this.frames(row).join(";");
		return this.counters ? this.ids[row] : pool[pool[this.ids[row]][this.keys.indexOf(key)]];
	}

	shortName(row, key) {
		const newModule = key === "module" && this.newModules.get(row);

		return this.shortener(key)(newModule || this.name(row, key));
	}

	// All the names that a search looks at, each with its key.
	entries(row) {
		return this.keys.flatMap(key => (key === "stack" ? this.frames(row).map(name => [key, name])
			: [[key, this.name(row, key)]]));
	}

	// The names of one key, heaviest first, each with the sum of its rows' shares of these runs.
	groups(key, runs) {
		const id = JSON.stringify([key, runs.map(run => run.name)]);

		return (this.knownGroups[id] ??= this.addUpGroups(key, runs));
	}

	addUpGroups(key, runs) {
		const groups = new Map();

		for (const row of this.rows) {
			const name = this.name(row, key);
			const group = groups.get(name) ?? { name, shares: runs.map(() => 0) };

			runs.forEach(
				(run, i) => (group.shares[i] += run.cell("value", row).number / run.total || 0));
			groups.set(name, group);
		}
		return sortedBy([...groups.values()], group => largest(group.shares), true);
	}
}

const tableOf = remembering(data => new Table(data));

// "CPU time" or "waiting time" where --metric says "period", as the table with this title has it.
function metricTitle(view, title) {
	const { baseline } = tableOf(view.tables.find(each => each.title === title) ?? view.tables[0]);

	return baseline.metric.name === view.metric ? baseline.metric.title : view.metric;
}

// The data of a view's tables. Waiting has a table only if some run waited.
const tablesOf = remembering(
	({ tables }) => tables.filter(table => !table.neverWaited || tables.length === 1));
