// The main jobs of a reader, on a recording in examples/, against the figures of --format json.
// They run in Chromium and in Firefox.

const { assertTime, cellsOf, check, equal, match, ok, parseCsv, percent, rowsOf, sum } =
	require("./checks.js");

const NAMES = "#rows tbody .main";
const [old, grown] = cellsOf("prices.prs");

check("from the opening sentence, keys alone reach a function's callers, in order of their rise",
	"prices.html", async page => {
		const cells = cellsOf("--by", "caller,symbol", "prices.prs")
			.filter(cell => cell.symbol === grown.symbol);
		const cost = (run, name) =>
			cells.find(cell => cell.run === run && cell.caller === name).value;

		await page.click("#search");
		await page.press("Tab");
		equal(await page.focused(), grown.symbol);
		await page.press("Enter", "Tab");
		equal([await page.text("#selection h2"), await page.focused()], [grown.symbol, "copy"]);
		match(await page.text(".facts.chosen"),
			new RegExp(`${percent(old.share)} . ${percent(grown.share)}`));

		const callers = await rowsOf(page, ".callers");
		const rises = callers.map(([name]) => cost("new", name) - cost("old", name));

		equal(2 * callers.length, cells.length);
		equal(rises, [...rises].sort((a, b) => Math.abs(b) - Math.abs(a)));
		callers.forEach(([name, share, rise, before, after], i) => {
			equal(share, percent(cost("new", name) / grown.value, 1));
			assertTime(rise, rises[i]);
			assertTime(before, cost("old", name));
			assertTime(after, cost("new", name));
		});
		await page.press("Escape");
		equal([await page.text("#selection"), await page.focused()], ["", grown.symbol]);
	});

check("the CSV has each change with its interval, under any metric and baseline", "prices.html",
	async page => {
		await page.pick("metric", "inclusive");
		await page.pick("baseline", "new");

		const rows = parseCsv(await page.download("#save"));
		const cells = cellsOf("-m", "inclusive", "-b", "new", "prices.prs")
			.filter(cell => cell.run === "old");
		const figure = "old net low" in rows[0] ? "old net" : "old change";
		const number = text => (text ? Number(text) : null);

		ok(cells.some(cell => cell.net_low !== null));
		equal(rows.map(row => [row.symbol, ...["old inclusive", figure + " low", figure + " high"]
			.map(field => number(row[field]))]),
		cells.map(cell => [cell.symbol, cell.value, cell.net_low, cell.net_high]));
	});

check("a range of the timeline is dragged or typed, and reaches the table and the CSV",
	"prices.html", async page => {
		const cells = cellsOf("--by", "time,module,symbol", "prices.prs");
		const times = [...new Set(cells.map(cell => cell.time))].sort((a, b) => a - b);
		const costIn = (first, end, run, symbol) => sum(cells
			.filter(cell => times.slice(first, end).includes(cell.time) && cell.run === run &&
				(!symbol || cell.symbol === symbol)).map(cell => cell.value));
		const title = (first, end) =>
			new RegExp(` functions in ${times[first]} to ${times[end]} s$`);

		await page.drag("#time", 4.5 / times.length, 1.5 / times.length);
		match(await page.text("#rows h2"), title(1, 5));

		const [symbol] = await page.texts(NAMES), shown = await page.texts("#rows tbody td.number");

		assertTime(shown[0], costIn(1, 5, "old", symbol));
		equal(shown[3], percent(costIn(1, 5, "new", symbol) / costIn(1, 5, "new")));
		await page.press("Shift+ArrowRight");
		match(await page.text("#rows h2"), title(2, 5));

		const rows = parseCsv(await page.download("#save"));
		const field = Object.keys(rows[0]).find(name => name.startsWith("new "));

		equal([rows[0]["from (s)"], rows[0]["to (s)"]], [times[2], times[5]]);
		ok(Math.abs(sum(rows.map(row => Number(row[field]))) - costIn(2, 5, "new")) < 1);
		ok(Math.abs(rows[0][field] - costIn(2, 5, "new", rows[0].symbol)) < 1);

		const intervals = parseCsv(await page.download("#save-intervals", "intervals.csv"));

		equal(intervals.map(row => row["from (s)"]), times.slice(2, 5));
		intervals.forEach((row, i) => ok(Math.abs(row[field] - costIn(2 + i, 3 + i, "new")) < 1));
		await page.click("#whole-run");
		equal((await page.texts(NAMES))[0], grown.symbol);
	});

check("a search leaves the flame graph in view, and a link to a frame opens there", "prices.html",
	async page => {
		const cells = cellsOf("-m", "inclusive", "prices.prs")
			.filter(cell => cell.symbol === grown.symbol);

		await page.run(() => findNode("#flame").scrollIntoView());

		const before = await page.box("#flame");

		await page.search(grown.symbol);
		equal((await page.box("#flame")).top, before.top);
		equal(await page.text("#matches"), "Matched: 1 function, in " +
			cells.map(cell => `${percent(cell.share)} of ${cell.run}`).join(" and "));
		await page.click("#next-match");
		await page.open("prices.html", { hash: await page.run(() => location.hash) });
		equal(await page.text(".frame.current"), grown.symbol);
		ok(await page.sees(".frame.current"));
	});

check("the panel leaves the clicked row in sight", "prices.html", async page => {
	await page.run(() => findNode("#rows tbody tr", null, 2).scrollIntoView({ block: "end" }));
	await page.click(NAMES, null, 2);
	equal(await page.text("#selection h2"), cellsOf("prices.prs")[4].symbol);
	ok(await page.sees("#rows .selected .main"));
}, { height: 700 });
