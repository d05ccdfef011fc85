// The columns of the table of rows, and which of them fit.

const CELL_PADDING = 16; // in pixels, as in the style sheet
const LEAST_NAME_WIDTH = 88;
const PRINTED_NAME_WIDTH = 150;
const USUAL_NAME_WIDTH = 200;
const MOST_BAR_GROWTH = 300;
const MOST_RUNS_SHOWN = 40; // besides the baseline; the menu reaches the others
const INDENT = 12;

function longestOf(texts) {
	return texts.reduce((most, text) => (text.length > most.length ? text : most), "");
}

function nameColumn(table, key, rows) {
	const main = key === table.mainKey;
	const label = table.depths ? "function" : key === "time" ? "time (s)" : key;
	const longest = longestOf(rows.slice(0, 500).map(row => table.shortName(row, key)));
	const whole = table.depths
		? Infinity
		: Math.max(1.05 * textWidth(longest), textWidth(label + "\u2193", "bold")) + CELL_PADDING;

	return {
		id: key, key, label, main, whole,
		width: Math.ceil(Math.min(whole, key === "module" && !main ? 140 : USUAL_NAME_WIDTH)),
		sortKey: row => naturalKey(table.shortName(row, key))
	};
}

// A brief column has only the first word of each cell: a change without its interval, say.
function figureColumn(table, run, { figure, label, cells }, brief = false) {
	const spell = brief ? firstWord : text => text;
	const title = figure === "value" && !table.counters ? run.metric.label : label;
	// All digits are as wide as a zero.
	const texts = cells.map(id => spell(cellAt(id).text));
	const bodyWidth = textWidth(longestOf(texts).replace(/\d/g, "0")) + 4;
	const footWidth = textWidth(texts.at(-1).replace(/\d/g, "0"), "bold") + 6;
	const titleWidth = Math.max(textWidth(title + "\u2193", "bold"),
		figure === "value" && textWidth(run.label, "bold") + 17);

	return {
		id: `${run.name}:${figure}`, run, figure, label: title, spell,
		width: Math.ceil(CELL_PADDING + Math.max(Math.min(titleWidth, 110), bodyWidth, footWidth)),
		least: Math.ceil(CELL_PADDING + Math.max(bodyWidth, footWidth)),
		sortKey: row => run.cell(figure, row).number
	};
}

// `wanted` chooses among a run's figures.
function allColumns(table, rows, runs, wanted) {
	return [
		...table.keys.map(key => nameColumn(table, key, rows)),
		...runs.flatMap(run => run.columns.filter(column => wanted(column.figure))
			.map(column => figureColumn(table, run, column)))
	];
}

// The baseline, the compared run, and as many others as are shown, in their usual order.
function someRuns(table, compared, most) {
	const others = table.runs.slice(1, most + 1);

	return [
		table.baseline,
		...(!compared || others.includes(compared) ? others : [compared, ...others.slice(0, -1)])
	];
}

// Ways to make a list of columns narrower, the least harmful first. The baseline and the compared
// run always keep a column; in the end, it is their titles that get cut.
function narrowings(table, compared) {
	// The column by which rows are sorted always stays.
	const drop = goes => columns =>
		columns.filter(column => !goes(column) || column.id === address.sort);
	const dropFigures = (...figures) =>
		drop(column => column.run && figures.includes(column.figure));
	const dropInOthers = (...figures) =>
		drop(column => column.run !== compared && figures.includes(column.figure));
	const abbreviate = columns => columns.map(
		column => (["change", "verdict"].includes(column.figure)
				? figureColumn(table, column.run, column.run.column(column.figure), true)
				: column));
	const byShare = compared && !compared.column("change");
	const others =
		someRuns(table, compared, MOST_RUNS_SHOWN).slice(1).filter(run => run !== compared);

	return [
		dropFigures("sd"),
		dropFigures("min", !byShare && "diff"),
		dropInOthers("net"),
		dropFigures(byShare ? "value" : compared && "share"),
		drop(column => column.key === "module" && !column.main),
		dropFigures("net", "slowest", "interval", "self"),
		abbreviate,
		dropInOthers("verdict", "diff"),
		dropFigures("mean", "max"),
		dropInOthers("change"),
		...others.reverse().map(run => drop(column => column.run === run)),
		dropFigures("verdict", "diff"),
		drop(column => column.key && !column.main),
		drop(column => column.figure === "share" && column.run.column("imbalance")),
		columns => columns.map(column => ({ ...column, width: column.least ?? column.width })),
	];
}

function totalWidth(columns, nameWidth) {
	return sum(
		columns.map(column => (column.main ? Math.min(nameWidth, column.width) : column.width)));
}

function fitColumns(columns, table, compared, pixels) {
	const nameWidth = pixels > 600 ? USUAL_NAME_WIDTH : LEAST_NAME_WIDTH;

	for (const narrow of narrowings(table, compared))
		if (totalWidth(columns, nameWidth) > pixels && narrow(columns).some(column => column.run))
			columns = narrow(columns);
	return columns;
}

// For paper: several tables, each with the names and as many figures as fit.
function splitColumns(columns, pixels) {
	const names = columns.filter(column => column.key), parts = [[...names]];

	for (const run of new Set(columns.map(column => column.run).filter(Boolean))) {
		const own = columns.filter(column => column.run === run);

		own.forEach((column, i) => {
			const next = [...parts.at(-1), ...(i ? [column] : own)];

			if (parts.at(-1).length > names.length && totalWidth(next, PRINTED_NAME_WIDTH) > pixels)
				parts.push([...names]);
			parts.at(-1).push(column);
		});
	}
	return parts;
}

// The main name takes the width that is left, and the bars of shares what it does not need.
function stretched(columns, pixels) {
	const main = columns.find(column => column.main), room = pixels - totalWidth(columns, 0);
	const bars = columns.filter(column => column.figure === "share").length;
	const spare =
		Math.max(0, Math.min(MOST_BAR_GROWTH, room - Math.max(main.whole, USUAL_NAME_WIDTH)));
	const least = Math.min(main.width, LEAST_NAME_WIDTH);
	const more = bars && Math.floor(spare / bars);

	return columns.map(column => {
		if (column.main)
			return { ...column, width: Math.max(least, room - more * bars) };
		return column.figure === "share" ? { ...column, width: column.width + more } : column;
	});
}
