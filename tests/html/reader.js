// Appended to a report: does what a reader does, and says what the page then shows.

const all = selector => [...document.querySelectorAll(selector)];
const one = selector => document.querySelector(selector);
const said = [];
const say = (...words) => said.push(words.join(" "));
const sayTexts = selector => say(all(selector).map(node => node.textContent.trim()).join("|"));

// A line for each row in the document, or for the first few.
function sayRows(section = "rows", count = Infinity) {
	for (const row of all(`#${section} tbody tr:not(.spacer)`).slice(0, count))
		say([...row.cells].map(cell => cell.textContent.trim()).join("|"));
}

function click(selector, text, which = 0) {
	all(selector).filter(node => node.textContent === text)[which].click();
}

function pick(name, text) {
	const select = one("#choose-" + name);

	select.selectedIndex = [...select.options].findIndex(option => option.text === text);
	select.dispatchEvent(new Event("change"));
}

function searchFor(text) {
	one("#search").value = text;
	one("#search").dispatchEvent(new Event("input"));
}

function press(selector, ...keys) {
	for (const key of keys)
		one(selector).dispatchEvent(new KeyboardEvent("keydown", { key }));
}

function scrollRows(pixels) {
	one("#rows .scroller").scrollTop = pixels;
	one("#rows .scroller").dispatchEvent(new Event("scroll"));
}

// Each frame's name, width in percent and, in a differential graph, the way its share moved.
function sayFrames() {
	const frames = all(".frame").map(frame => [frame.textContent,
		Math.round(parseFloat(frame.style.width)),
		...["grew", "shrank"].filter(way => frame.classList.contains(way) &&
			parseFloat(frame.style.getPropertyValue("--strength")) > 0)].join(":"));

	say(...frames.sort());
}

// The answer is encoded, so that it is one line of plain text in the dumped document.
function perform(steps) {
	try {
		steps();
	} catch (error) {
		say(error.stack);
	}
	one("body").append(`\nsaid:${encodeURIComponent(said.join("\n"))}\n`);
}
