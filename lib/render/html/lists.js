// The plain tables: what check-runs found, the overview of benchmarks, and the inputs.

// Each column has a label, texts and perhaps tones. One without any text is left out.
function plainTable(columns) {
	const used = columns.filter(column => column.texts.some(Boolean));
	const kind = column => column.number ? "number" : "word";

	return withAttributes(element("div.scroller", element("table",
		element("thead", element("tr", used.map(column =>
			withAttributes(element("th." + kind(column), column.label), { scope: "col" })))),
		element("tbody", columns[0].texts.map((_, row) => element("tr", used.map(column =>
			element(`td.${kind(column)}.${column.tones?.[row] ?? ""}`, column.texts[row]))))))),
	{ tabindex: 0 });
}

// `words` and `numbers` map a column's label to the text of an item.
function listOf(items, words, numbers) {
	const columns = (texts, number) => Object.entries(texts).map(([label, text]) =>
		({ label, number, texts: items.map(text) }));

	return plainTable([...columns(words, false), ...columns(numbers, true)]);
}

function showGate({ failed, blocks: [verdict, ...rest] }, original) {
	if (!original)
		return showSection("gate", note("The verdict of check-runs is hidden, since it does not " +
			"hold against this baseline."));

	const typeset = column => column.number
		? { ...column, texts: column.texts.map(text => text.replace("+-", "\u00b1")) } : column;
	const draw = block => block.grid ? plainTable(block.grid.map(typeset))
		: "note" in block ? note(block.note) : element("h3", block.heading);

	showSection("gate", element(failed ? "div.failed" : "div.passed",
		element("h2", verdict.heading), rest.map(draw)));
}

function tableName(table) {
	return [table.bench, table.event].filter(Boolean).join(DOT) || "-";
}

function agreementTexts(of, prefix = "") {
	return {
		"mean diff": item => formatPercent(real(of(item).meanDiff)),
		"max diff": item => formatPercent(real(of(item).maxDiff)),
		[prefix + "misplaced"]: item => formatPercent(real(of(item).misplaced)),
	};
}

// `open` gets a position in `sheets`.
function benchmarkList(sheets, open) {
	const items = sheets.flatMap((sheet, position) => sheet.runs
		.filter(run => run !== sheet.baseline || sheet.runs.length === 1)
		.map(run => ({ sheet, run, position,
			total: sheet.cell(sheet.counters ? 0 : sheet.totalRow, run) })));
	const link = ({ sheet, position }) => Object.assign(
		element("button.link", tableName(sheet.table)), { onclick: () => open(position) });

	return listOf(items, {
		table: link,
		run: ({ sheet, run }) => sheet.runName(run),
		baseline: ({ sheet, run }) => run !== sheet.baseline && sheet.runName(sheet.baseline),
		metric: ({ total }) => metricLabel(total.column),
	}, {
		total: ({ total }) => !total.column.relative && VALUE.text(total),
		change: ({ total }) => !isNaN(total.change) &&
			element("span." + total.tone, formatChange(total.change), " ", total.verdict),
		...agreementTexts(({ sheet, total }) => sheet.original ? total.column : {}),
	});
}

function showOverview(sheets, open) {
	showSection("overview", [
		heading("Overview"),
		report.overviews.length > 0 && sheets.every(sheet => sheet.original) &&
		listOf(report.overviews, {
			run: item => item.run,
			baseline: item => item.baseline,
			metric: item => item.metric,
			event: item => item.event,
		}, {
			benchmarks: item => formatNumber(item.benches),
			"geomean change": item => formatChange(real(item.change)),
			...agreementTexts(item => item, "mean "),
		}),
		benchmarkList(sheets, open),
	]);
}

function showOrigins() {
	showSection("origins", [heading("Where each run came from"), listOf(report.profiles, {
		run: profile => profile.run,
		benchmark: profile => profile.bench,
		rank: profile => profile.rank,
		tool: profile => profile.tool,
		input: profile => profile.path,
		coverage: profile => profile.complete ? "complete" : "partial",
	}, {
		"lines skipped": profile => formatNumber(profile.skipped),
		"samples lost": profile => formatNumber(profile.lost),
	})]);
}
