// The finding, and a tile for each run.

const MOST_TILES = 12;

function tile(table, run) {
	const change = run.cell("change", TOTAL);
	const facts = [
		run.metric.label, run.repeats > 1 && `mean of ${run.repeats}`, run.samples,
		run === table.baseline && table.runs.length > 1 && "baseline"
	];

	return element("div.card.tile", runLabel(run),
		element("p.figure", run.metric.relative ? "shares only" : run.cell("value", TOTAL).text,
			" ",
			element("small." + change.tone, firstWord(change.text), " ",
				firstWord(run.cell("verdict", TOTAL).text))),
		note(facts.filter(Boolean).map((text, i) => [i > 0 && DOT, element("span", text)])));
}

// A headline is a list of texts and pooled rows.
function headline(table, run, draw) {
	return run.headline.map(
		part => (typeof part === "string" ? keepUnits(part) : draw(namesAt(part, table.keys))));
}

// Whether the gate's own sentence and causes are about what the page shows. They stand only once.
function isGateView({ view }) {
	return "gate" in report && view.asked;
}

function showSummary(scene) {
	const { table, compared } = scene;
	const [{ heading: title }, ...notes] = table.introduction, run = compared ?? table.baseline;
	const many = table.runs.length > MOST_TILES, balance = balanceSentence(scene);

	if (!report.gate)
		document.title = scene.view.opening[0] ??
			headline(table, run, names => shortLabel(names, 300)).join("");
	showSection("summary", [
		!isGateView(scene) && element("h1", table.bench && table.bench + ": ",
			headline(table, run, names => nameLink(names, 420))),
		balance && element("p.lead", balance),
		note(title, ". ", !many && notes.map(block => block.note + " "),
			compared && BASELINES.length === 1 &&
				"For another baseline, make the page with --baseline."),
		scene.pair.map(({ name, failure }) => failure &&
			element("p.bad", `${name} failed: ${failure}`)),
		sourceNote(scene),
		report.failures.map(failure => note(`A view is left out: ${failure}.`)),
		!table.counters && !isGateView(scene) &&
			element("div.tiles",
				someRuns(table, compared, many ? 1 : MOST_TILES).map(each => tile(table, each)))
	]);
}
