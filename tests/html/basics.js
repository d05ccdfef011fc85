// Pages of a few samples, whose right figures can be read off html.bats.

const { check, equal, match, ok } = require("./checks.js");

const NAMES = "#rows tbody .main";

// Each frame's name, its width in percent and, in a comparison, the way that its cost moved.
function frames(page) {
	return page.run(
		() => [...document.querySelectorAll(".frame")]
				  .map(frame => [frame.textContent, Math.round(parseFloat(frame.style.width)),
						   ...["grew", "shrank"].filter(way => frame.classList.contains(way) &&
								   parseFloat(frame.style.getPropertyValue("--strength")) > 0)]
									.join(":"))
				  .sort()
				  .join(" "));
}

function menus(page) {
	return page.run(
		() => [...document.querySelectorAll("select, input")].map(node => node.value).join("|"));
}

check("one run opens with its finding, rows, total and origin", "one.html", async page => {
	equal(await page.text("h1"), "parse is the largest, with 60.00% of period in old.");
	equal(await page.lines("#rows :is(tbody, tfoot)"), [
		"app|parse|600|60.00%", "libm.so|sqrt|300|30.00%", "app|solve|100|10.00%", "|total|1,000|"
	]);
	equal(await page.text("#shares .stack span, #shares li"), "70.0%|30.0%|app|libm.so");
	equal(await page.lines("#origins tbody"), ["old|perf|complete"]);
});

check("every metric is offered, and rows that overlap have no sum", "one.html", async page => {
	equal(await page.text("#choose-metric option"), "period|samples|inclusive");
	await page.pick("metric", "inclusive");
	await page.search("s");
	equal(await page.lines("#rows :is(tbody, tfoot)"), [
		"app|parse|600|60.00%", "app|solve|400|40.00%", "libm.so|sqrt|300|30.00%",
		"|sum of shown||", "|total of all|1,000|"
	]);
	equal(await page.text("#shares"), "");
});

check("a column sorts one way, then the other, then back", "two.html", async page => {
	for (const [label, order] of [["symbol", "log|parse|solve|sqrt"],
			 ["symbol", "sqrt|solve|parse|log"], ["symbol", "sqrt|log|parse|solve"],
			 ["change", "log|sqrt|solve|parse"]]) {
		await page.click("th button", label);
		equal(await page.text(NAMES), order);
	}
});

check("the sum follows the search and the module, and a directory matches only with a slash",
	"two.html", async page => {
		const shown = async () => [await page.text(NAMES), (await page.lines("#rows tfoot"))[0]];

		await page.search("module:APP");
		equal(await shown(), ["parse|solve", "|sum of shown|700|70.00%|500|25.00%||"]);
		await page.search("module:bin");
		equal(await shown(), ["", "|sum of shown|0|0.00%|0|0.00%||"]);
		await page.search("module:bin/ sol");
		equal(await page.text("#rows h2"), "1 of 4 functions");
		await page.search("");
		await page.pick("only", "/lib/libm.so");
		equal(await shown(), ["sqrt|log", "|sum of shown|300|30.00%|1,500|75.00%||"]);
		equal(await page.download("#save"),
			"module,symbol,old period,old share,new period,new share,new diff,new change\n" +
				"/lib/libm.so,sqrt,300,0.3,1200,0.6,0.3,3\n/lib/libm.so,log,0,0,300,0.15,0.15,Infinity\n");
	});

check("Back, Forward and reloading keep the controls and the figures together", "two.html",
	async page => {
		const state = async () => [await menus(page), (await page.lines("#rows tbody"))[0]];
		const first = [
			"period|old||all|top-down|both runs",
			"libm.so|sqrt|300|30.00%|1,200|60.00%|+30.00%|+300.0%"
		];
		const second = [
			"period|new||all|top-down|both runs",
			"libm.so|sqrt|1,200|60.00%|300|30.00%|-30.00%|-75.0%"
		];

		equal(await state(), first);
		await page.pick("baseline", "new");
		await page.search("par");
		await page.reload();
		equal(await state(), [
			"period|new|par|all|top-down|both runs",
			"app|parse|400|20.00%|600|60.00%|+40.00%|+50.0%"
		]);
		for (const [step, expected] of [[-1, second], [-1, first], [1, second]]) {
			await page.travel(step);
			equal(await state(), expected);
		}
	});

check("a link brings its view, and what the page lacks gives way to the default",
	"two.html", async page => {
		equal(await menus(page), "period|new||all|bottom-up|both runs");
		equal(await page.text("#selection h2, #rows .selected .main"), "log|log");
	}, {
		hash: "#baseline=new&metric=gone&table=gone&zoom=gone&sort=gone&flame=bottom-up&symbol=log"
	});

check("the table, a chart and the flame graph make one selection", "two.html", async page => {
	const marked = () => page.text("#rows .selected .main, .frame.selected, #selection h2");

	await page.click(NAMES, "solve");
	equal(await marked(), "solve|solve|solve");
	equal(await page.lines(".callers tbody"), ["main|100.0%|0|100|100"]);
	equal(await page.lines(".callees tbody"),
		["sqrt|92.3%|+900|300|1,200", "(its own)|7.7%|0|100|100"]);
	await page.click(".callees a", "sqrt");
	equal(await marked(), "sqrt|sqrt|sqrt");
	await page.click("#comparison a", "log");
	equal(await marked(), "log|log|log");
	await page.click(".frame", "parse");
	equal(await marked(), "parse|parse|parse");
	await page.click("#shares li a", "libm.so");
	equal(await page.lines(".members tbody"),
		["sqrt|80.0%|+900|300|1,200", "log|20.0%|+300|0|300"]);
	await page.press("Escape");
	equal(await marked(), "");
});

check(
	"a name can be selected in the table, and whole in the selection", "names.html", async page => {
		const selected = () => page.run(() => getSelection().toString());

		await page.doubleClick(NAMES, "plain");
		equal(await selected(), "plain");
		await page.click("#comparison a", "ns::sort<\u2026>(\u2026)");
		await page.click("#copy");
		match(await selected(), /^std::vector<int.* ns::sort<int>\(int\*, int\*\)$/);
		await page.hover("#comparison a", "com.shop.Cart.total(\u2026)");
		match(await page.text("#tip"), /^java\.math\.BigDecimal com\.shop\.Cart\.total\(java/);
	});

check("functions of one name in two modules keep their own callers and callees",
	"names.html", async page => {
		equal(await page.lines(".callees tbody"), ["plain|100.0%|5"]);
	}, { hash: "#module=/lib/a.so&symbol=init" });

check("the flame graph shows what grew, and its zoom survives a metric and a baseline", "two.html",
	async page => {
		await page.pick("widths", "new");
		equal(await frames(page),
			"all:100:grew log:15:grew main:100:grew parse:20:shrank solve:65:grew sqrt:60:grew");
		await page.click(".frame", "solve");
		equal(await frames(page), "all:100:grew main:100:grew solve:100:grew sqrt:92:grew");
		await page.pick("baseline", "new");
		equal(await frames(page), "all:100:shrank main:100:shrank solve:100:shrank sqrt:92:shrank");
		await page.pick("metric", "samples");
		equal(await frames(page), "all:100:shrank main:100:shrank solve:100 sqrt:50");
	});

check("the flame graph has a tooltip, a search, a bottom-up view and keys", "one.html",
	async page => {
		const at = await page.hover(".frame", "solve");
		const tip = await page.run(() => findNode("#tip").getBoundingClientRect().toJSON());

		equal(await page.text("#tip p"), "solve|/bin/app|old: 400 \u00b7 40.00%");
		ok(Math.abs(tip.left - at.x) < 20 &&
			Math.min(Math.abs(tip.top - at.y), Math.abs(tip.bottom - at.y)) < 20);
		await page.click(".frame", "all");
		await page.press("ArrowDown", "ArrowDown", "ArrowRight", "Enter");
		equal(await frames(page), "all:100 main:100 solve:100 sqrt:75");
		await page.press("Escape");
		await page.search("l");
		equal(await page.text("#matches, .frame.matched"),
			"Matched: 1 function, in 40.00% of old|solve");
		await page.pick("flame", "bottom-up");
		equal(await frames(page),
			"all:100 main:10 main:30 main:60 parse:60 solve:10 solve:30 sqrt:30");
	});

check("a missing value is NA and sorts last, and a huge count keeps every digit", "partial.html",
	async page => {
		equal(await page.lines("#rows tbody"),
			["a.so|9,007,199,254,740,993|100.00%|9,007,199,254,740,995|100.00%|0.00%|0.0%"]);
		await page.click("#unmatched th button", "calls");
		equal(await page.lines("#unmatched tbody"), ["c.so|9|NA", "b.so|7|NA", "d.so|NA|8"]);
		match(await page.text("#flame"), /No stacks.*perf record -g/);
	});

check("coverage has no colour of speed", "coverage.html", async page => {
	equal(await page.lines("#rows tbody"), ["f|60.00|80.00|+33.3%", "g|40.00|20.00|-50.0%"]);
	equal(await page.texts(".bad, .good"), []);
});

check("without keys, the metrics are the rows", "totals.html", async page => {
	equal(await page.lines("#rows tbody"), ["period|1,000|2,000|+100.0%", "samples|3|4|+33.3%"]);
});

check("--top keeps the whole total, and says what it left out", "top.html", async page => {
	equal(await page.lines("#rows tfoot"), ["|sum of shown|600|60.00%", "|total of all|1,000|"]);
	match(await page.text("#rows .note"), /--top left out 2 rows/);
});

check("the overview leads to each benchmark, with its own stacks", "benches.html", async page => {
	match(await page.text("#overview p"), /over 2 benchmarks: the geometric mean is \+41\.4%/);
	equal((await page.lines("#overview tbody"))[0],
		"x|period|1,000|2,000|+100.0%|22.50%|40.00%|45.00%");
	await page.click("#overview a", "y");
	equal(await frames(page), "all:100 main:100 parse:60 solve:40 sqrt:30");
});

check("a finding of the gate leads to its own benchmark", "gate.html", async page => {
	await page.click("#gate a", "sqrt");
	equal(await page.lines(".callers tbody"), ["solve|100.0%|+900,000|300,000|1,200,000"]);
});

check("of 50,000 functions few are drawn, and each has its callers", "many.html", async page => {
	ok((await page.texts("#rows tr")).length < 100);
	await page.click(NAMES, "f50000");
	await page.press(...Array(3).fill("ArrowDown"));
	equal(await page.text("#selection h2"), "f49997");
	await page.run(() => new Promise(resolve => {
		findNode("#rows .scroller").addEventListener("scroll", () => resolve());
		findNode("#rows .scroller").scrollTop = 1e9;
	}));
	await page.click(NAMES, "f1");
	equal(await page.lines(".callers tbody"), ["main|100.0%|1"]);
	await page.click("#comparison a", "f49999");
	equal(await page.text("#rows .selected .main"), "f49999");
	match(await page.text("#flame .note"), /left out of the graph/);
}, { height: 1400 });

check(
	"threads have their names, and one that lacks a function has 0", "threads.html", async page => {
		equal(await page.lines(".spread tbody"), ["8 worker|30", "7 app|0"]);
		match(await page.text(".spread h3"), /imbalance 2\.00/);
	}, { hash: "#symbol=solve" });

check("hostile names stay text", "hostile.html", async page => {
	const markup = "<img src=x onerror=alert(1)></script><!--<script>";

	equal(await page.texts(NAMES), [markup, "=1+2", "a|b\"\\", "\\x1b[31m\\xff\\xe2\\x80\\xaez"]);
	await page.click(NAMES, markup);
	await page.reload();
	equal(await page.texts("#selection h2, img"), [markup]);
	match(await page.download("#save"), /^\/app,'=1\+2,3,.*\n\/app,"a\|b""\\",2,/m);
});

check("hostile names stay text in a gate's links", "hostile-gate.html", async page => {
	equal(await page.texts("#gate a, img"), ["<img src=x></script>", "a(b|[c\\"]);
});

check("a profile with no records gives a page with no rows", "empty.html", async page => {
	equal(await page.text("h1"), "old has no cost to show.");
	equal(await page.texts("#rows tbody tr, .frame"), []);
});
