// What a reader does with a page, in any browser. A subclass drives one browser, and has these:
//   start(), stop(), load(url, options), evaluate(expression), and
//   mouse(steps), where a step is { move: { x, y } }, { press: count } or { release: count },
//   key(name, shift), which presses and releases one.

const path = require("node:path");

// In the page: the nth node that matches a selector and, if given, has this text.
function findNode(selector, text, nth = 0) {
	const node =
		[...document.querySelectorAll(selector)]
			.filter(each => text === undefined || text === null || each.textContent.trim() === text)
			.at(nth);

	if (!node)
		throw new Error(`no ${selector} with the text ${text}`);
	return node;
}

class Page {
	complaints = [];
	opened = 0;

	// Runs a function in the page, which may call findNode, and gives its result.
	run(code, ...args) {
		return this.evaluate(
			`(findNode => (${code})(...${JSON.stringify(args)}))(${findNode})`);
	}

	// A query makes it a new document even where the file is the same.
	async open(file, { width = 1280, height = 900, hash = "", ...others } = {}) {
		await this.load(
			`file://${path.resolve(file)}?${this.opened++}${hash}`, { width, height, ...others });
		// A frame later, the page has also met the window's size.
		while (!await this.run(() => new Promise(requestAnimationFrame)
			.then(() => document.body.ariaBusy === "false")))
			if (this.complaints.length > 0)
				throw new Error(this.complaints.splice(0).join("\n"));
	}

	// Back for -1 and Forward for 1, within one document.
	travel(step) {
		return this.run(steps => new Promise(resolve => {
			addEventListener("hashchange", () => resolve(), { once: true });
			history.go(steps);
		}),
			step);
	}

	// Where a node is in the window.
	box(...target) {
		return this.run((...args) => findNode(...args).getBoundingClientRect().toJSON(), ...target);
	}

	// Whether the middle of a node is in the window, with nothing over it.
	sees(...target) {
		return this.run((...args) => {
			const { left, top, width, height } = findNode(...args).getClientRects()[0];

			return findNode(...args).contains(
				document.elementFromPoint(left + Math.min(width / 2, 20), top + height / 2));
		}, ...target);
	}

	// Scrolls to a node that cannot be seen, and gives a point in it.
	async aimAt(...target) {
		if (!await this.sees(...target))
			await this.run((...args) =>
				findNode(...args).scrollIntoView({ block: "nearest", inline: "nearest" }),
					...target);
		return this.run((...args) => {
			const { left, top, width, height } = findNode(...args).getClientRects()[0];

			return { x: Math.floor(left + Math.min(width / 2, 20)),
				y: Math.floor(top + height / 2) };
		}, ...target);
	}

	async hover(...target) {
		const at = await this.aimAt(...target);

		await this.mouse([{ move: at }]);
		return at;
	}

	async click(...target) {
		await this.mouse([{ move: await this.aimAt(...target) }, { press: 1 }, { release: 1 }]);
	}

	async doubleClick(...target) {
		await this.click(...target);
		await this.mouse([{ press: 2 }, { release: 2 }]);
	}

	// Between two fractions of a node's width.
	async drag(selector, from, to) {
		const { y } = await this.aimAt(selector), { left, width } = await this.box(selector);
		const at = fraction => ({ move: { x: Math.round(left + fraction * width), y } });

		await this.mouse([at(from), { press: 1 }, at((from + to) / 2), at(to), { release: 1 }]);
	}

	// A key is a character, a name such as "Enter", or "Shift+" and a name.
	async press(...keys) {
		for (const key of keys)
			await this.key(key.replace(/^Shift\+/, ""), key.startsWith("Shift+"));
	}

	// The id of the node that has the focus, or else its text.
	focused() {
		return this.run(() => document.activeElement.id || document.activeElement.textContent);
	}

	// Replaces the text in the search box.
	async search(text) {
		await this.click("#search");
		await this.run(() => findNode("#search").select());
		await this.press(...(text ? text : ["Backspace"]));
	}

	// Moves through a menu with the arrow keys.
	async pick(field, text) {
		const steps = await this.run((selector, wanted) => {
			const menu = findNode(selector);

			menu.focus();
			return findNode(selector + " option", wanted).index - menu.selectedIndex;
		}, "#choose-" + field, text);

		await this.press(...Array(Math.abs(steps)).fill(steps > 0 ? "ArrowDown" : "ArrowUp"));
	}

	texts(selector) {
		return this.run(
			all => [...document.querySelectorAll(all)].map(node => node.textContent.trim()),
			selector);
	}

	async text(selector) {
		return (await this.texts(selector)).join("|");
	}

	// A text for each row, with "|" between its cells.
	lines(selector) {
		return this.run(all => [...document.querySelectorAll(all + " tr:not(.spacer)")].map(
							row => [...row.cells].map(cell => cell.textContent.trim()).join("|")),
			selector);
	}
}

module.exports = { Page };
