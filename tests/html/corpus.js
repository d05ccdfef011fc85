// Pages of a real regression in Lua, against the figures of --format json.

const { assertTime, cellsOf, check, equal, match, nanoseconds, ok, parseCsv, rowsOf, sum } =
	require("./checks.js");

const MEMCMP = "__memcmp_avx2_movbe";

check("each metric and baseline has the figures and order of --format json", "lua.html",
	async page => {
		match(await page.text("h1"),
			/^new is slower than old: CPU time 516\sms to 679\sms \(\+32%, .*\)\. Worse: __memcmp/);
		for (const [metric, baseline] of [
				 ["period", "old"], ["inclusive", "old"], ["samples", "new"]]) {
			await page.pick("metric", metric.replace("period", "CPU time"));
			await page.pick("baseline", baseline);

			const rows = parseCsv(await page.download("#save"));
			const run = baseline === "old" ? "new" : "old",
				  number = text => (text ? Number(text) : null);
			const cells =
				cellsOf("-m", metric, "-b", baseline, "lua.prs").filter(cell => cell.run === run);

			equal(rows.map(
					  row => [row.symbol.replace(/^'@/, "@"), number(row[`${run} ${metric}`]),
						  number(row[run + " share"]),
						  row[run + " change"] === "Infinity" ? null : number(row[run + " change"]),
						  row[run + " verdict"].split(" ")[0] || null]),
				cells.map(
					cell => [cell.symbol, cell.value, cell.share, cell.change, cell.verdict]));
		}
	});

check("callers are those of --by caller, and with recursion they add up", "lua.html",
	async page => {
		const cells = cellsOf("--by", "caller,symbol", "lua.prs")
			.filter(cell => cell.symbol === MEMCMP);

		await page.click("h1 a", MEMCMP);

		const callers = await rowsOf(page, ".callers");

		equal(callers.map(([name]) => name),
			["luaV_concat.part.0", "luaO_tostring", "lua_pushlstring"]);
		for (const [name, , , ...values] of callers)
			cells.filter(cell => cell.caller === name)
				.forEach((cell, i) => assertTime(values[i], cell.value));
		await page.search("auxsort");
		await page.click("#found a", "auxsort");

		const [, whole] = cellsOf("-m", "inclusive", "lua.prs")
			.filter(cell => cell.symbol === "auxsort");

		for (const list of [".callers", ".callees"]) {
			const rows = await rowsOf(page, list);

			assertTime(sum(rows.map(row => nanoseconds(row[4]))) + " ns", whole.value);
			ok(Math.abs(sum(rows.map(row => parseFloat(row[1]))) - 100) < 0.5);
		}

		const shares = cellsOf("-m", "inclusive", "lua.prs")
						   .filter(cell => cell.symbol === "auxsort")
						   .map(cell => `${(100 * cell.share).toFixed(2)}% of ${cell.run}`);

		equal(await page.text("#matches"), "Matched: 1 function, in " + shares.join(" and "));
	}, { width: 1600 });

check("the gate explains its findings, and leads to their lines", "gate.html", async page => {
	match(await page.text("#gate h1"), /^FAILED/);
	match(await page.text("#gate .remark"), /ltable\.c:762.*under luaV_execute/);
	await page.click("#gate a", "luaH_get");

	const [line, , , ...values] = (await page.lines(".source tbody"))[0].split("|");
	const cells = cellsOf("--by", "symbol,source",
		"lines.prs").filter(cell => cell.symbol === "luaH_get" && cell.source.endsWith(line));

	equal([line, cells.length], ["ltable.c:762", 2]);
	cells.forEach((cell, i) => assertTime(values[i], cell.value));
});

check("a renamed function has moved, and says from where", "moved.html", async page => {
	await page.click("#rows tbody .main", "intern_short");
	match(await page.text(".facts"), /moved.*moved here from internshrstr/);
});

check("a new function sorts among the new, and another allocator makes no new function",
	"vtune.html", async page => {
		const cells = cellsOf("vtune.prs")
			.filter(cell => /^ripples::CountOccurrencies<.*_omp_fn/.test(cell.symbol));

		await page.click("#rows th button", "change");
		match((await page.lines("#rows tbody"))[0], /57\.58 s.*\|new$/);
		await page.search("CountOccurrencies _omp_fn");

		const [line, ...others] = await page.lines("#rows tbody");

		equal([cells.length, others], [2, []]);
		match(line, new RegExp(cells.map(cell => cell.value.toFixed(2) + " s").join(".*")));
	});

check("ONE View's new and vanished rows have a change", "oneview.html", async page => {
	const cells = cellsOf("oneview.prs");

	for (const [symbol, change] of [["exp_reduced", "new"], ["pbc2", "-100.0%"]]) {
		equal(cells.filter(cell => cell.symbol === symbol).map(cell => cell.share > 0),
			[change !== "new", change === "new"]);
		await page.search(symbol);
		equal((await rowsOf(page, "#rows"))[0].at(-1), change);
	}
});
