// Pages that could mislead their reader, against the figures of --format json. Each profile is made
// in html.bats.

const { assertTime, cellsOf, check, clipped, equal, match, ok, output, percent, rowsOf, sum,
	summarize } =
	require("./checks.js");

require("./jobs.js");

const NAMES = "#rows tbody .main";
const SOURCES = __dirname + "/../../examples/data";

function cellOf(symbol, ...args) {
	return cellsOf(...args).findLast(cell => cell.symbol === symbol);
}

function count(text) {
	return Number(text.replaceAll(",", ""));
}

check("callers have shares of the cost that is looked at, which add up in spite of recursion",
	"recursion.html", async page => {
		const own = cellsOf("--by", "caller,symbol", "recursion.prs")
			.filter(cell => cell.symbol === "hash");
		const total = async list => sum((await rowsOf(page, list)).map(row => count(row[2])));
		const inclusive = symbol => cellOf(symbol, "-m", "inclusive", "recursion.prs").value;

		await page.click("h1 a", "hash");
		equal(await rowsOf(page, ".callers"), own.map(cell => [cell.caller,
			percent(cell.value / cellOf("hash", "recursion.prs").value, 1), String(cell.value)]));
		equal((await rowsOf(page, ".callers"))[0], ["lookup", "98.0%", "980"]);
		await page.click("#cost-inclusive");
		equal([await total(".callers"), await total(".callees")], Array(2).fill(inclusive("hash")));
		// The path goes on through a caller's whole cost, not through its own few samples.
		await page.click(".callers a", "lookup");
		equal(await page.text(".callers a"), "serve|startup");
		equal(await total(".callers"), inclusive("lookup"));
	});

check("a frame's function is shown with its callees, whatever it costs itself", "dispatch.html",
	async page => {
		const whole = cellOf("dispatch", "-m", "inclusive", "dispatch.prs");
		const spread = cellOf("dispatch", "-m", "inclusive", "--across", "thread", "dispatch.prs");

		await page.click(".frame", "dispatch");
		match(await page.text(".facts.chosen"),
			new RegExp("callees.*share " + percent(whole.share)));
		equal((await rowsOf(page, ".spread"))[0], [spread.slowest + " worker", String(spread.max)]);
		await page.click("#cost-own");
		match(await page.text(".facts.chosen"),
			new RegExp("share " + percent(cellOf("dispatch", "dispatch.prs").share)));
		equal((await rowsOf(page, ".spread"))[0], ["7 app", "1"]);
	});

check("the panel has only the chosen metric", "latency.html", async page => {
	const cells = cellsOf("-m", "average-latency", "latency.prs")
		.filter(cell => cell.symbol === "step");

	await page.click(NAMES, "step");
	await page.pick("metric", "average-latency");
	equal(await page.text(".facts .fact"), `average-latency (cycles) ` +
		cells.map(cell => cell.value.toFixed(2)).join(" \u2192 ") +
		`|change ${percent(cells[1].change, 1)}`);
	await page.click("#selection .note a");
	match(await page.text(".facts"), /64\.50 s . 133 s/);
});

check("calls that a run has not counted, or not by caller, are not 0", "counted.html",
	async page => {
		const cells = JSON.parse(summarize("--format", "json", "counted.prs")).unmatched
			.filter(cell => cell.symbol === "__mpn_mul_1");

		equal(cells.map(cell => cell.run), ["callgrind"]);
		await page.click("#unmatched .main", "__mpn_mul_1");
		equal((await page.texts(".facts .fact"))[0],
			cells[0].value.toLocaleString("en") + " \u2192 NA");
		equal(await page.text(".callers .run"), "callgrind");
		ok(!(await page.texts(".callers td.number")).includes("0"));
	});

check("another metric or baseline keeps the compared run", "three.html", async page => {
	const compared = () => page.run(() => findNode("#choose-compare").value);

	equal(await compared(), "slow");
	await page.pick("metric", "bytes");
	equal(await compared(), "slow");
	await page.pick("baseline", "other");
	equal(await compared(), "slow");
});

check("the largest changes are those of the chosen pair", "three.html", async page => {
	const cells = cellsOf("three.prs");

	for (const run of ["slow", "other"]) {
		const size = cell => Math.abs(
			cell.value - cells.find(each => each.symbol === cell.symbol && each.run === "old")
				.value);

		await page.pick("compare", run);
		equal(await page.texts("#comparison a"),
			cells.filter(cell => cell.run === run && size(cell))
			.sort((a, b) => size(b) - size(a)).map(cell => cell.symbol));
	}
});

check("a job's default page has each rank's total and the worst balanced function", "job.html",
	async page => {
		const ranks = cellsOf("--by", "rank", "job.prs"),
			[worst] = cellsOf("--across", "rank", "job.prs");
		const totals = await page.texts("#ranks .number");

		equal(await page.texts("#ranks a"), ranks.map(cell => cell.rank).sort());
		for (const cell of ranks)
			assertTime(totals[cell.rank.at(-1)].split(" \u00b7")[0], cell.value);
		match(totals[2], /40\.0 ms of work/);
		equal(await page.texts(".lead a"), [worst.slowest, worst.symbol]);
		match((await page.texts("#imbalances .line"))[0],
			new RegExp(`^${worst.symbol}.*${worst.imbalance.toFixed(2)} in ${worst.slowest}$`));
		await page.click("#imbalances a", worst.symbol);
		assertTime((await rowsOf(page, ".spread"))[0][1], worst.max);
	});

check("a search looks in modules only when asked to", "jit.html", async page => {
	const cells = cellsOf("jit.prs"), symbols = test => cells.filter(test).map(cell => cell.symbol);

	await page.search("map");
	equal(await page.texts(NAMES), symbols(cell => /map/i.test(cell.symbol)));
	await page.search("perf-");
	equal(await page.texts(NAMES), []);
	await page.click("#rows .heading a", "module:perf-");
	equal(await page.texts(NAMES), symbols(cell => cell.module.includes("perf-")));
});

check("each match is listed and can be reached, however narrow", "jit.html", async page => {
	const cells = cellsOf("-m", "inclusive", "jit.prs").filter(cell => /map/i.test(cell.symbol));

	await page.search("map");
	equal(await page.texts("#found li"), cells.map(cell => cell.symbol + percent(cell.share)));
	equal([await page.text(".frame.matched"), await page.text(".hides-match")],
		["HashMap.get", "run"]);
	for (const { symbol } of cells) {
		await page.click("#next-match");
		ok(await page.sees(".frame.current.matched", symbol));
	}
	await page.click("#found a", "HashMap.get");
	ok(await page.sees(".frame.current", "HashMap.get"));
});

check("editing a search leaves the earlier steps of the history", "jit.html", async page => {
	const state = () => page.run(() => [findNode("#search").value, findNode("#selection").hidden]);

	await page.search("ma");
	await page.click(NAMES, "mmap");
	await page.search("parse");
	for (const expected of [["ma", false], ["ma", true], ["", true]]) {
		await page.travel(-1);
		equal(await state(), expected);
	}
});

check("a link that was written by hand opens at its view", "prices.html", async page => {
	ok(await page.sees("#flame h2"));
}, { hash: "#flame=bottom-up" });

check("a history leads to a row's values, and to what changed in a run", "trend.html",
	async page => {
		const cells = cellsOf("--top", "0", "trend.prs").filter(cell => cell.symbol === "parse");

		await page.click("h1 a", "r13");
		equal((await rowsOf(page, "#selection")).map(row => row.slice(0, 3)),
			[["total cycles", "5,800", "6,100"], ["parse cycles", "600", "900"]]);
		await page.click("#trends .plain a", "parse");
		equal((await rowsOf(page, "#selection")).map(([run, , value]) => [run, count(value)]),
			cells.map(cell => [cell.run, cell.value]).reverse());
		ok(await page.sees(".chosen-chart a", "parse"));
		await page.drag(".chosen-chart .drawing", 0.12, 0.12);
		await page.press("ArrowRight");
		equal(await page.text("#selection h2"), "r04");
	});

check("a phone has the baseline's column, and a tapped frame's share", "prices.html",
	async page => {
		const cells = cellsOf("prices.prs"), [[, before, after]] = await rowsOf(page, "#rows");
		const frames = cellsOf("--tree", "--top", "0", "prices.prs")
			.filter(cell => cell.stack.endsWith(";main") && cell.metric === "inclusive");

		assertTime(before, cells[0].value);
		assertTime(after, cells[1].value);
		equal(await clipped(page, "#rows td.number"), []);
		await page.tap(".frame", "main");
		match(await page.text(".facts.partial"),
			new RegExp("this frame.*share " + frames.map(cell => percent(cell.share)).join(" . ")));
		ok(await page.sees(".facts.partial") && await page.sees(".frame.current"));
	}, { width: 360, height: 740, mobile: true });

check("print is at least 8 pt, and as wide as the paper", "prices.html", async page => {
	await page.send("Emulation.setEmulatedMedia", { media: "print" });

	const smallest = await page.run(async () => {
		while (document.querySelector("#rows .scroller"))
			await new Promise(requestAnimationFrame);
		return Math.min(...[...document.querySelectorAll("main *")].map(
			node => parseFloat(getComputedStyle(node).fontSize) * (node.currentCSSZoom ?? 1)));
	});
	const cells = cellsOf("prices.prs"), [line] = await page.lines("#rows tbody");

	ok(smallest * 72 / 96 >= 8);
	equal(await clipped(page, "td.number, table, .frames"), []);
	assertTime(line.split("|").find(text => / ms$/.test(text)), cells[1].value);
}, { width: 720 });

check("a function's source has each line's cost, as annotate-runs gives it", "source.html",
	async page => {
		const [{ rows }] =
			JSON.parse(output("annotate-runs", "--format", "json", "--source", SOURCES,
			"--symbol", "^price_of$", "prices.prs"));

		await page.click("#summary .note a", "price_of");

		const lines = await rowsOf(page, ".listing");

		equal(lines.slice(1).map(line => line.slice(-2)),
			rows.slice(1).map(({ edit, text }) => [edit ? "+" : "", text]));
		ok(rows.some(row => row.edit === "added"));
		rows.forEach(({ runs: [, { own, callees }] }, i) =>
			[own, callees].forEach((value, column) => assertTime(lines[i][4 + column], value)));
		await page.pick("metric", "samples");
		equal([await page.text(".listing"), (await page.texts(".source h3")).length], ["", 1]);
	});

check("benchmarks are listed worst first, searched by name, and lead to their figures",
	"results.html", async page => {
		const cells = cellsOf("results.prs")
			.filter(cell => cell.run === "new" && cell.metric === "time");
		const worst = cells.filter(cell => cell.verdict === "worse")
			.sort((a, b) => b.change - a.change);

		equal((await page.texts("#overview td a")).slice(0, 2), worst.map(cell => cell.bench));
		ok((await page.text("#summary h1")).startsWith(worst[0].bench));
		await page.search("parse3");
		await page.click("#overview td a");
		assertTime((await rowsOf(page, "#rows"))[0][3],
			cells.find(cell => cell.bench === "BenchmarkParse3").value);
	});

check("a failed gate of three runs opens with the worse, once, and each finding leads to its run",
	"gate.html", async page => {
		const cells = cellsOf("gate.prs").filter(cell => cell.symbol !== "load");
		const compared = () => page.run(() => findNode("#choose-compare").value);

		match(await page.text("h1"), /^FAILED: slow is [^|]*$/);
		equal([await compared(), await page.text("#comparison, .tile")], ["slow", ""]);
		for (const [symbol, run] of [["parse", "fast"], ["solve", "slow"]]) {
			const values =
				cells.filter(cell => cell.symbol === symbol && ["old", run].includes(cell.run));

			await page.click("#gate a", symbol);
			equal([await compared(), (await page.texts(".facts.chosen .fact"))[0]],
				[run, values.map(cell => cell.value.toLocaleString("en")).join(" \u2192 ")]);
		}
	});

check("a finding about waiting leads to the waits, and a callee that it names is a link",
	"waits.html", async page => {
		const cells = cellsOf("-m", "inclusive", "waits.prs")
			.filter(cell => cell.event === "off-cpu" && cell.symbol === "flush");

		await page.click("#gate a", "flush");
		match(await page.text(".facts.chosen"), /^waiting time with callees/);
		(await rowsOf(page, ".callees"))[0].slice(3)
			.forEach((text, i) => assertTime(text, cells[i].value));
		await page.click("#gate .remark a", "fsync");
		equal(await page.text(".callers a"), "flush");
	});
