// The selected function's source, with each line's cost in each run. The page has listings only if
// it was made with --annotate; annotate-runs(1) describes their JSON.

const EDIT_MARKS = { added: "+", removed: "\u2212" };

// Those of the chosen table and metric.
function listingsOf({ view, views, table, details, pair }) {
	const metrics = [
		...pair.map(run => details.get("functions")?.metric(run).name),
		...views.filter(each => each.details === view.details).map(each => each.metric)
	];

	return (report.listings ?? []).filter(({ bench, runs }) => (bench ?? "") === table.bench &&
		runs.some(run => metrics.includes(run.metric) &&
			(!table.event || run.event === table.event)));
}

function listedNames({ module, symbol }) {
	return report.functionKeys.includes("module") ? { module: module ?? UNKNOWN, symbol }
		: { symbol };
}

function sourceNote(scene) {
	const listings = [...new Map(listingsOf(scene).map(
		listing => [JSON.stringify(listedNames(listing)), listing])).values()];

	return listings.length > 0 && note("With source: ",
		listings.map((listing, i) =>
			[i > 0 && ", ", nameLink(listedNames(listing), 200, { cost: COSTS[INCLUSIVE] })]), ".");
}

function sourceText({ kind, depth, indentation, text, symbol, file }) {
	const remarks = {
		function: depth > 0 ? `inlined: ${symbol}` : "(whole function)", file: `in ${file}`,
		gap: ELLIPSIS, "no-line": "(no line)"
	};

	return element(kind === "line" ? "td.code" : "td.code.faint",
		kind === "line" ? " ".repeat(indentation) + text : remarks[kind],
		{ style: { paddingLeft: 8 + 2 * INDENT * depth + "px" } });
}

// `columns` has the page's runs, each with its position among the listing's and its metric.
function sourceLine(row, columns, compares) {
	const spell = (value, { metric }) => (value ? formatValue(value, metric) : "");
	const { change, change_noise: noise, clear } = row.runs?.[columns.at(-1).at] ?? {};
	const cells = column => {
		const { line, own, callees } = row.runs?.[column.at] ?? {};

		return [element("td.number.faint", line && String(line)),
			[own, callees].map(value => withBar(
				element("td.number", spell(value, column)), value / column.most || 0, column.run))];
	};

	return element("tr." + (row.edit ?? ""), columns.map(cells),
		compares && element("td.number." + (!clear ? "faint" : change > 0 ? "bad" : "good"),
			change && signed(change, size => spell(size, columns[0])),
			change && noise && element("small", " \u00b1" + spell(noise, columns[0]))),
		element("td.edit", EDIT_MARKS[row.edit]), sourceText(row));
}

function drawListing(listing, { pair, details }) {
	const functions = details.get("functions"), [whole] = listing.rows;
	const columns = pair
		.map(run => ({ run, at: listing.runs.findIndex(each => each.run === run.name) }))
		.filter(({ run, at }) => at >= 0 && functions.measures(run))
		.map(({ run, at }) => ({ run, at, metric: functions.metric(run),
			most: whole.runs[at].own + whole.runs[at].callees }));
	// The changes, and what is added or removed, are against the baseline of the listing.
	const compares = columns.length > 1 && columns[0].at === 0;
	const titles = columns.map(({ run }) => [element("th.number", runLabel(run)),
		element("th.number", "own"), element("th.number", "callees")]);

	return columns.length > 0 && element("div.part.listing",
		element("h3", "Source ", element("small", whole.file)),
		listing.notes.map(text => note(text)),
		element("table.weights",
			element("thead", element("tr", titles, compares && element("th.number", "change"),
				element("th", { colSpan: 2 }))),
			element("tbody", listing.rows.map(row => sourceLine(row, columns, compares)))));
}

function selectedListing(scene) {
	const listing = listingsOf(scene).find(each => isSelected(listedNames(each)));

	return listing && drawListing(listing, scene);
}
