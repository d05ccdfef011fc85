// Drives Chromium through its DevTools pipe, with the events that a real mouse and keyboard send.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const path = require("node:path");
const { Page } = require("./page.js");

const KEY_CODES = {
	Backspace: 8,
	Tab: 9,
	Enter: 13,
	Escape: 27,
	Home: 36,
	ArrowLeft: 37,
	ArrowUp: 38,
	ArrowRight: 39,
	ArrowDown: 40
};

class Chromium extends Page {
	constructor() {
		const options = [
			"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
			"--disable-background-networking", "--disable-component-update",
			"--disable-smooth-scrolling", "--remote-debugging-pipe",
			"--user-data-dir=" + fs.mkdtempSync(path.resolve("chromium-")),
			...(process.getuid() === 0 ? ["--no-sandbox"] : [])
		];
		let unread = "";

		super();
		Object.assign(this, { calls: [], waits: new Map() });
		this.process = spawn("chromium", [...options, "about:blank"],
			{ stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
		this.process.stdio[4].setEncoding("utf8").on("data", text => {
			const messages = (unread + text).split("\0");

			unread = messages.pop();
			messages.forEach(message => this.take(JSON.parse(message)));
		});
	}

	take({ id, result, error, method, params }) {
		if (id !== undefined)
			this.calls[id][error ? "reject" : "resolve"](error ? new Error(error.message) : result);
		else if (method === "Runtime.exceptionThrown")
			this.complaints.push(params.exceptionDetails.exception.description);
		else if (method === "Log.entryAdded" && params.entry.level === "error")
			this.complaints.push(params.entry.text);
		this.waits.get(method)?.(params);
	}

	send(method, params = {}) {
		const message = { id: this.calls.length, method, params, sessionId: this.session };

		this.process.stdio[3].write(JSON.stringify(message) + "\0");
		return new Promise((resolve, reject) => this.calls.push({ resolve, reject }));
	}

	event(method) {
		return new Promise(resolve => this.waits.set(method, resolve));
	}

	async start() {
		const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });

		await this.send(
			"Browser.setDownloadBehavior", { behavior: "allow", downloadPath: process.cwd() });
		this.session =
			(await this.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
		for (const domain of ["Page", "Runtime", "Log"])
			await this.send(domain + ".enable");
		return this;
	}

	async stop() {
		const ended = once(this.process, "exit");

		this.session = undefined;
		this.send("Browser.close");
		await ended;
	}

	async evaluate(expression) {
		const { result, exceptionDetails } = await this.send(
			"Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });

		if (exceptionDetails)
			throw new Error(exceptionDetails.exception.description);
		return result.value;
	}

	async load(url, { width, height, scheme = "light", mobile = false }) {
		await this.send(
			"Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 1, mobile });
		await this.send("Emulation.setEmulatedMedia",
			{ features: [{ name: "prefers-color-scheme", value: scheme }] });
		await Promise.all([this.event("Page.loadEventFired"), this.send("Page.navigate", { url })]);
	}

	reload() {
		return Promise.all([this.event("Page.loadEventFired"), this.send("Page.reload")]);
	}

	async mouse(steps) {
		for (const { move, press, release } of steps) {
			this.pointer = move ?? this.pointer;
			this.pressed = move ? this.pressed : Boolean(press);
			await this.send("Input.dispatchMouseEvent", {
				type: move ? "mouseMoved" : press ? "mousePressed" : "mouseReleased",
				button: move && !this.pressed ? "none" : "left", buttons: this.pressed ? 1 : 0,
				clickCount: press ?? release, ...this.pointer
			});
		}
	}

	// With a finger, which leaves no pointer to hover.
	async tap(...target) {
		const at = await this.aimAt(...target);

		await this.run(() => {
			window.tapped = new Promise(resolve => addEventListener("click", () => resolve()));
		});
		await this.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [at] });
		await this.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
		await this.run(() => window.tapped);
	}

	async key(key, shift) {
		const text = key === "Enter" ? "\r" : key.length === 1 ? key : undefined;

		for (const type of ["keyDown", "keyUp"])
			await this.send("Input.dispatchKeyEvent",
				{ type, key, text, windowsVirtualKeyCode: KEY_CODES[key],
					modifiers: shift ? 8 : 0 });
	}

	// Clicks a button, and gives the text of the file that it saves.
	async download(selector, file = "rows.csv") {
		const done = new Promise(resolve => this.waits.set("Page.downloadProgress",
									 ({ state }) => state === "completed" && resolve()));

		fs.rmSync(file, { force: true });
		await this.click(selector);
		await done;
		return fs.readFileSync(file, "utf8");
	}
}

module.exports = { Chromium };
