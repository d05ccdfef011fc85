// Pages of the recordings in examples/, against the figures of the other formats.

const { assertTime, cellsOf, check, clipped, equal, match, ok, rowsOf, summarize } =
	require("./checks.js");

const NAMES = "#rows tbody .main";

check("an exact share outside an estimate's interval is marked, and a difference has a sign",
	"calls.html", async page => {
		const cells = cellsOf("calls.prs"), lines = await page.lines("#rows tbody");

		for (const estimate of cells.filter(cell => cell.share_low != null)) {
			const exact = cells.find(cell => cell.module === estimate.module).share;
			const points = (100 * (estimate.share - exact))
							   .toFixed(2)
							   .replace(/^-?(0\.00)$|^(?=\d)/, (_, zero) => zero ?? "+");
			const outside = exact < estimate.share_low || exact > estimate.share_high;

			equal(
				lines.find(line => estimate.module.endsWith(line.split("|")[0])).split("|").at(-1),
				points + (outside ? "% outside" : "%"));
		}
		ok(lines.some(line => line.endsWith("outside")));
		match(await page.text("#unmatched .note"), /% of calls in \w+ is unmatched/);
	});

check("callgrind's counted calls are the callers", "callgrind.html", async page => {
	const calls =
		cellsOf("--by", "caller,symbol", "callgrind.prs").filter(cell => cell.symbol === "malloc");

	ok(calls.length > 0);
	equal((await page.texts(".callers td:last-child"))
		.map(text => Number(text.replaceAll(",", ""))),
		calls.map(cell => cell.value).filter(Boolean).sort((a, b) => b - a));
}, { hash: "#symbol=malloc" });

check("every rank is in the chart, and the imbalance stays under another baseline", "ranks.html",
	async page => {
		const notes = async () =>
			(await page.text("#rows .note")).match(/imbalance [\d.]+/g).sort();
		const before = await notes();

		equal(await page.text("#rows h2"), "8 ranks");
		equal(
			await page.texts("#comparison .name"), [0, 1, 2, 3, 4, 5, 6, 7].map(n => "rank-" + n));
		await page.pick("baseline", "b");
		equal([before.length, await notes()], [2, before]);
	});

check("a function's spread over the ranks is that of --across", "across.html", async page => {
	const [cell] = cellsOf("--across", "rank", "ranks.prs");

	await page.click("h1 a", cell.symbol);

	const parts = (await page.lines(".spread tbody")).map(line => line.split("|"));

	equal([parts.length, parts[0][0]], [8, cell.slowest]);
	assertTime(parts[0][1], cell.max);
	assertTime(parts[7][1], cell.min);
	match(await page.text(".spread h3"), new RegExp("imbalance " + cell.imbalance.toFixed(2)));
});

check("what a tool did not attribute is not counted as a thread", "threads.html", async page => {
	const names = await page.texts(NAMES);

	ok(names.includes("[unattributed]"));
	equal(await page.text("#rows h2"), `${names.length - 1} threads, and what is unattributed`);
});

check("the timeline has the intervals of --by time, and each leads to its functions",
	"repeats.html", async page => {
		await page.hover("#time");

		const [interval, old] = await page.texts("#tip p"), time = interval.split(" ")[0];
		const cells = cellsOf("--by", "time,symbol",
			"repeats.prs").filter(cell => cell.time === time && cell.run === "old");

		assertTime(old.replace("old: ", ""), cells.reduce((sum, cell) => sum + cell.value, 0));
		await page.click("#time");
		for (const [, symbol, value] of await rowsOf(page, "#rows"))
			assertTime(value, cells.find(cell => cell.symbol === symbol).value);
		await page.click(NAMES);
		match(await page.text(".facts.partial"), new RegExp("^own in " + interval));
		equal((await page.texts(".course path")).length, 2);
	});

for (const file of ["repeats.html", "magnitudes.html"])
	check("sums are spelled as the cells are in " + file, file, async page => {
		const pairs =
			await page.run(() => report.views.flatMap(view => tableOf(view.tables[0]).runs)
			.flatMap(run => run.column("value").cells.map(cellAt)
				.map(cell => [formatValue(cell.number, run.metric), cell.text])));

		ok(pairs.length > 100);
		equal(pairs.filter(([own, text]) => own !== text), []);
	});

for (const width of [1280, 390])
	check(`at ${width} pixels every number is whole`, "six.html", async page => {
		equal((await page.texts("#rows .runs .run")).length, width > 1000 ? 6 : 2);
		await page.click(NAMES);
		equal(await clipped(page, "td.number, h1, .card, select"), []);
		equal(await page.run(() => getComputedStyle(findNode("html")).backgroundColor),
			"rgb(16, 19, 24)");
	}, { width, scheme: "dark" });

check("one run's table fits a phone too", "callgrind.html", async page => {
	equal(await page.text("#rows th button"), "symbol|instructions|share");
	equal(await clipped(page, "td.number, .card"), []);
}, { width: 430 });

check("paper gets every column and the bars, and says which rows it lacks", "six.html",
	async page => {
		await page.click("#rows .note a");

		const columns = await page.texts("#rows th.number");

		await page.run(() => addEventListener("beforeprint", () => (window.printed = {
			columns:
				[...document.querySelectorAll("#rows th.number")].map(node => node.textContent),
			widest: Math.max(...[...document.querySelectorAll("table.rows")].map(
				node => parseFloat(node.style.width))),
			rows: findNode("#rows tbody").rows.length
		})));
		await page.send("Page.printToPDF", { pageRanges: "1" });

		const printed = await page.run(() => window.printed),
			  count = parseInt(await page.text("#rows h2"));

		equal([printed.columns, printed.rows], [columns, Math.min(100, count)]);
		ok(printed.widest <= 700);
		await page.send("Emulation.setEmulatedMedia", { media: "print" });
		equal(await page.run(() => getComputedStyle(findNode(".stack span")).printColorAdjust),
			"exact");
	});

check("the tree has the lines of the text format", "tree.html", async page => {
	const leaves = lines => lines.map(line => line.split(" > ").at(-1));
	const text =
		summarize("--tree", "--top", "0", "stacks.prs").split(/^-+$/m)[1].trim().split("\n");

	equal(leaves(await page.texts(NAMES)), leaves(text.map(line => line.trim().split(/ {2,}/)[0])));
});

check("the history has a chart of what changed, marked where it did", "trend.html", async page => {
	equal(await page.text("h1"), "parse has changed by +50.0% since r13.");
	equal(await page.texts(".histories h2 a"), ["total", "parse"]);
	equal(await page.run(() => findNode(".change", null, -1).style.left), "60%");
	await page.hover(".change", null, -1);
	equal(await page.text("#tip p"), "r13|900|+50.0% since r13");
	await page.search("par");
	equal(await page.texts(".histories h2 a"), ["parse"]);
});
