// What the browser tests share: one browser for a whole file, and the programs' own figures.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { after, test } = require("node:test");
const { Chromium } = require("./chromium.js");
const { Firefox } = require("./firefox.js");

const started = (process.env.TEST_BROWSER === "firefox" ? new Firefox() : new Chromium()).start();

after(async () => (await started).stop());

// Opens a page and runs the steps. Any error on the page's console is a failure.
function check(title, file, steps, options = {}) {
	test(title, { timeout: 240000 }, async () => {
		const page = await started;

		await page.open(file, options);
		await steps(page);
		assert.deepEqual(page.complaints.splice(0), []);
	});
}

function output(program, ...args) {
	return execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 });
}

function summarize(...args) {
	return output("summarize", ...args);
}

function cellsOf(...args) {
	return JSON.parse(summarize("--format", "json", ...args)).cells;
}

// For files whose fields need no quotes.
function parseCsv(text) {
	const [labels, ...lines] = text.trimEnd().split("\n").map(line => line.split(","));

	return lines.map(fields => Object.fromEntries(labels.map((label, i) => [label, fields[i]])));
}

// Of a time as the page shows it.
function nanoseconds(text) {
	const [number, unit] = text.split(" ");

	return Number(number) * ({ us: 1e3, ms: 1e6, s: 1e9 }[unit] ?? 1);
}

// The page has three digits of it.
function assertTime(text, expected) {
	assert.ok(Math.abs(nanoseconds(text) - expected) <= 0.005 * Math.abs(expected),
		`${text} is not ${expected} ns`);
}

function percent(fraction, decimals = 2) {
	return (100 * fraction).toFixed(decimals) + "%";
}

function sum(numbers) {
	return numbers.reduce((total, number) => total + number, 0);
}

// The rows of a table, each as a list of its cells' texts.
async function rowsOf(page, selector) {
	return (await page.lines(selector + " tbody")).map(line => line.split("|"));
}

// The texts of the matching nodes that reach past the window's side, or hide some of their text.
function clipped(page, selector) {
	return page.run(all => [...document.querySelectorAll(all)]
							   .filter(node => {
								   const box = node.closest(".scroller") ?? document.body;

								   return node.scrollWidth > node.clientWidth + 1 ||
									   node.getBoundingClientRect().right >
									   Math.min(innerWidth,
										   box.getBoundingClientRect().left + box.clientWidth) +
										   2;
							   })
							   .map(node => node.textContent),
		selector);
}

module.exports = {
	assertTime, cellsOf, check, clipped, nanoseconds, output, parseCsv, percent, rowsOf, sum,
	summarize,
	equal: assert.deepEqual, match: assert.match, ok: assert.ok
};
