// Functions broken down by caller, line, thread or time, as groups.c wrote them.

const SELF = 0;
const INCLUSIVE = 1;
const THROUGH_CALLEE = 2; // only calls have it; see enum cost_kind

// Position 0 of the pool stands for no function.
const functionAt = remembering(id => (id ? namesAt(id, report.functionKeys) : null));

// Of items that have a value for each run.
function heaviestFirst(items) {
	return sortedBy(items, item => largest(item.values), true);
}

class Breakdown {
	constructor(data) {
		Object.assign(this, data);
		this.groupOf = new Map(data.groups?.map(group => [group[0], group]));
		this.partNames = remembering(part => (this.keys[0] === "caller"
			? functionAt(this.parts[part]) : namesAt(this.parts[part], this.keys)));
	}

	// Runs go by their names, since another baseline puts them in another order.
	position(run) {
		return this.runs.findIndex(each => each.name === run.name);
	}

	metric(run) {
		return pool[this.runs[this.position(run)]?.metric]?.[0] ?? {};
	}

	measures(run) {
		return "notations" in this.metric(run);
	}

	total(run) {
		return real(this.runs[this.position(run)]?.total);
	}

	// The cost of what a run does not list: 0, or NaN if the run may have missed it.
	absent(run) {
		return this.runs[this.position(run)]?.complete ? 0 : NaN;
	}

	// A large breakdown has own costs only.
	nearest(measure) {
		return Math.min(measure, this.width - 1);
	}

	// By value, and not just by share.
	compares(runs) {
		return runs.every(run => this.runs[this.position(run)].comparable);
	}

	// Adds up by what `idOf` gives for a function and a part, unless that is undefined. Each item
	// has that id, its names, and a value for each run.
	collect(groups, runs, measure, idOf, namesOf = functionAt) {
		const positions = runs.map(run => this.position(run)), items = new Map();
		const absent = runs.map(run => this.absent(run));

		for (const group of groups)
			for (let i = 1; i < group.length; i += 2 + this.width) {
				const id = idOf(group[0], group[i]);
				const at = id === undefined ? -1 : positions.indexOf(group[i + 1]);

				if (at < 0)
					continue;
				if (!items.has(id))
					items.set(id, { id, names: namesOf(id), values: [...absent] });

				const { values } = items.get(id);

				values[at] = (values[at] || 0) + real(group[i + 2 + measure]);
			}
		return [...items.values()];
	}

	// Without a function, they are the total's parts.
	partsOf(id, runs, measure = SELF) {
		const groups = id === undefined ? this.groups : [this.groupOf.get(id) ?? []];

		return this.collect(groups, runs, measure, (_, part) => part, this.partNames);
	}

	// A function's cost in each run, in a breakdown without parts.
	valuesOf(id, runs, measure) {
		return this.partsOf(id, runs, measure)[0]?.values ?? runs.map(run => this.absent(run));
	}

	// The functions that have a part whose names pass the test.
	functionsIn(test, runs, measure = SELF) {
		const passes = this.parts.map((_, part) => test(this.partNames(part)));

		return this.collect(
			this.groups, runs, measure, (id, part) => (passes[part] ? id : undefined));
	}

	// The functions whose pooled numbers pass the test.
	functionsWhere(test, runs, measure = SELF) {
		return this.collect(this.groups.filter(([id]) => test(id)), runs, measure, id => id);
	}
}

const breakdownOf = remembering(data => new Breakdown(data));

// One table's details, by the metric of a view. A metric that does not add up has none.
class Details {
	constructor(view, title) {
		this.kinds = report.details[view.details] ?? {};
		this.index = report.views[0].tables.findIndex(table => table.title === title);
	}

	data(kind) {
		return this.kinds[kind]?.[this.index];
	}

	get(kind) {
		return this.data(kind) && breakdownOf(this.data(kind));
	}

	// The heaviest function that has the selection's names.
	findSelected(runs) {
		const functions = this.get("functions");
		const found = functions && "symbol" in address === report.functionKeys.includes("symbol")
			? functions.functionsWhere(id => isSelected(functionAt(id)), runs, functions.width - 1)
			: [];

		return heaviestFirst(found)[0]?.id;
	}

	// Maps each rank or thread to an item with the comm under which it did most. Its value is 0 in
	// a run that has the thread, and null in any other.
	idleParts(runs) {
		const items = this.get("parts").partsOf(undefined, runs), parts = new Map();

		for (const { names: { comm, ...names }, values } of heaviestFirst(items)) {
			const id = JSON.stringify(names);
			const part = parts.get(id) ?? { names, remark: comm, values: runs.map(() => null) };

			part.values = part.values.map((known, i) => (values[i] || "rank" in names ? 0 : known));
			parts.set(id, part);
		}
		return parts;
	}

	imbalance(id, run, measure) {
		const list = this.data("imbalances"), position = this.get("spread").position(run);
		const at = list.findIndex((x, i) => i % 4 === 0 && x === id && list[i + 1] === position);

		return (at >= 0 && pool[list[at + 2 + measure]]) || "NA";
	}
}
