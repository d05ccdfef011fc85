// Saves rows as a CSV file.

// A name that a spreadsheet would take for a formula gets an apostrophe, as in --format csv.
function csvField(datum, isName) {
	const text = (isName && /^\s*([=+@]|-.)/.test(datum) ? "'" : "") + (datum ?? "");

	return /[",;]/.test(text) ? `"${text.replaceAll("\"", "\"\"")}"` : text;
}

// Each field has a title, a function from a row to its datum, and `isName` if that is from input.
function saveCsv(name, fields, rows) {
	const lines = [
		fields.map(({ title }) => csvField(title, true)),
		...rows.map(row => fields.map(({ datum, isName }) => csvField(datum(row), isName)))
	];
	const file = new Blob(lines.map(line => line.join(",") + "\n"), { type: "text/csv" });
	const anchor = element("a", { href: URL.createObjectURL(file), download: name });

	anchor.click();
	setTimeout(() => URL.revokeObjectURL(anchor.href), 60000);
}

// As the other formats for programs have it: "period", and not "CPU time".
function fieldName({ label, title, name }) {
	return label.replace(title, () => name);
}

// A figure with an interval gets a field for each end of it.
function figureFields(run, { figure, label, cells }) {
	const title = `${run.name} ${figure === "value" ? label : figure}`;
	const ends = name => ["low", "high"].map((end, i) =>
		({ title: `${run.name} ${name} ${end}`, datum: row => run.cell(figure, row).extras[i] }));

	if (figure === "interval")
		return ends("share");
	if (figure === "verdict" || figure === "slowest")
		return [{ title, datum: row => run.cell(figure, row).text, isName: figure === "slowest" }];
	return [
		{ title, datum: row => run.cell(figure, row).datum },
		...(cells.some(id => cellAt(id).extras.length > 0) ? ends(figure) : [])
	];
}

// `wanted` chooses among a run's figures.
function saveRows(table, rows, wanted) {
	const constant = (title, value) => ({ title, datum: () => value });
	const titled = (run, column) => (table.counters || column.figure !== "value" ? column
		: { ...column, label: fieldName(run.metric) });

	saveCsv("rows.csv", [
		...(table.range ? [constant("from (s)", seconds(table.range.first)),
			constant("to (s)", seconds(table.range.end))] : []),
		...table.keys.map(key =>
			({ title: key, datum: row => table.name(row, key), isName: true })),
		...table.runs.flatMap(run => run.columns.filter(column => wanted(column.figure))
			.flatMap(column => figureFields(run, titled(run, column))))
	], rows);
}
