// Drives Firefox through Marionette, its own WebDriver protocol, on a loopback port that it picks.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const net = require("node:net");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { Page } = require("./page.js");

// As in the WebDriver specification, "Keyboard actions".
const KEY_VALUES = {
	Backspace: "\uE003", Tab: "\uE004", Enter: "\uE006", Shift: "\uE008", Escape: "\uE00C",
	ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015"
};

const PREFERENCES = {
	"marionette.port": 0,
	// It has no business on the network.
	"network.dns.disabled": true,
	"network.proxy.type": 0,
	"network.captive-portal-service.enabled": false,
	"network.connectivity-service.enabled": false,
	// It starts sooner with few processes.
	"dom.ipc.processPrelaunch.enabled": false,
	"fission.autostart": false,
	"general.smoothScroll": false,
	"browser.download.folderList": 2,
	"browser.download.dir": process.cwd(),
	"browser.download.alwaysOpenPanel": false
};

async function readWhenWritten(file) {
	while (!fs.statSync(file, { throwIfNoEntry: false })?.size)
		await sleep(50);
	return fs.readFileSync(file, "utf8");
}

class Firefox extends Page {
	calls = [];
	unread = Buffer.alloc(0);

	async start() {
		const profile = fs.mkdtempSync(path.resolve("firefox-"));

		fs.writeFileSync(path.join(profile, "user.js"), Object.entries(PREFERENCES).map(
			([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`).join(""));
		this.process = spawn("firefox-esr",
			["--headless", "--no-remote", "--marionette", "--profile", profile],
			{ stdio: "ignore", env: { ...process.env, HOME: profile } });

		const port = await Promise.race([
			readWhenWritten(path.join(profile, "MarionetteActivePort")),
			once(this.process, "exit").then(() => null)
		]);

		if (port === null)
			throw new Error("Firefox ended at its start");
		this.socket = net.connect(Number(port), "127.0.0.1").on("data", bytes => this.take(bytes));
		await once(this.socket, "data");
		await this.send("WebDriver:NewSession");
		await this.send("WebDriver:SetTimeouts", { script: 240000 });
		return this;
	}

	// Each message is its length, a colon, and JSON. All but the greeting are answers.
	take(bytes) {
		this.unread = Buffer.concat([this.unread, bytes]);
		for (let colon; (colon = this.unread.indexOf(":")) > 0;) {
			const end = colon + 1 + Number(this.unread.toString("ascii", 0, colon));

			if (end > this.unread.length)
				return;

			const { 1: id, 2: error, 3: result } =
				JSON.parse(this.unread.toString("utf8", colon + 1, end));

			this.unread = this.unread.subarray(end);
			this.calls[id]?.[error ? "reject" : "resolve"](error ? new Error(error.message)
				: result);
		}
	}

	send(command, parameters = {}) {
		const message = JSON.stringify([0, this.calls.length, command, parameters]);

		this.socket.write(`${Buffer.byteLength(message)}:${message}`);
		return new Promise((resolve, reject) => this.calls.push({ resolve, reject }));
	}

	async stop() {
		const ended = once(this.process, "exit");

		await this.send("Marionette:Quit", { flags: ["eForceQuit"] });
		this.socket.destroy();
		await ended;
	}

	// An exception in the page's own scripts shows at the next call.
	async evaluate(expression) {
		const { value } = await this.send("WebDriver:ExecuteScript", {
			script: `return Promise.resolve(${expression})` +
				".then(result => JSON.stringify([result, window.errors?.splice(0) ?? []]))",
			args: []
		});
		const [result, errors] = JSON.parse(value);

		this.complaints.push(...errors);
		return result;
	}

	async load(url, { width, height }) {
		await this.send("WebDriver:SetWindowRect", { width, height });
		await this.send("WebDriver:Navigate", { url });
		// It may have taken the last change of the old page's address for the end of the
		// navigation.
		while (!(await this.send("WebDriver:ExecuteScript", {
			script: "return document.readyState === 'complete' && location.search === arguments[0]",
			args: [new URL(url).search]
		})).value)
			await sleep(20);
		await this.run(() => {
			window.errors = [];
			addEventListener("error", ({ message }) => window.errors.push(message));
		});
	}

	perform(type, actions) {
		return this.send("WebDriver:PerformActions", { actions: [{ type, id: type, actions }] });
	}

	mouse(steps) {
		return this.perform("pointer", steps.map(({ move, press }) => (move
			? { type: "pointerMove", ...move }
			: { type: press ? "pointerDown" : "pointerUp", button: 0 })));
	}

	key(key, shift) {
		const values = [...(shift ? ["Shift"] : []), key].map(name => KEY_VALUES[name] ?? name);

		return this.perform("key", [...values.map(value => ({ type: "keyDown", value })),
			...values.reverse().map(value => ({ type: "keyUp", value }))]);
	}

	async download(selector, file = "rows.csv") {
		fs.rmSync(file, { force: true });
		await this.click(selector);
		return readWhenWritten(file);
	}
}

module.exports = { Firefox };
