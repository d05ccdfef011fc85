// Where the reader is on the page: what stays in sight, where a link opens, and who has the focus.

// The node of the click or key that is being handled, and its section; both null between events.
let acted = { node: null, section: null };
// The node that had the focus before the panel took it.
let panelOpener = null;

function noteAction({ target }) {
	acted = { node: target, section: target.closest?.("main section") };
	setTimeout(() => acted.node === target && (acted = { node: null, section: null }));
}

function visibleHeight(node) {
	const { top, bottom } = node.getBoundingClientRect();

	return Math.min(bottom, innerHeight) - Math.max(top, 0);
}

// The id of the section that the reader is working in, or undefined for the top of the page.
function sectionInUse() {
	const sections = [...document.querySelectorAll("main section:not([hidden])")];
	const section = acted.section ?? (scrollY > 0 && sortedBy(sections, visibleHeight, true)[0]);

	return section && section !== sections[0] ? section.id : undefined;
}

// An address that was written by hand has no "at", but its other fields tell what it is about.
function sectionOfAddress() {
	const has = (...fields) => fields.some(field => field in address);

	if (has("at"))
		return address.at;
	if (has("zoom", "flame", "widths"))
		return "flame";
	return has("search", "only", "sort", "from", "to") ? "rows" : undefined;
}

// For an address that comes from outside. After Back or a reload, the browser restores the place.
function openAtView() {
	const section = document.querySelector("main .chosen-chart") ?? byId(sectionOfAddress());

	if (history.state?.visited)
		return;
	history.replaceState({ visited: true }, "");
	if (section?.closest("main") && !section.hidden) {
		if (visibleHeight(section) < section.offsetHeight - 1)
			section.scrollIntoView();
		section.querySelector("tr.selected, .frame.current")?.scrollIntoView({ block: "nearest" });
	}
}

// Scrolls what was just clicked out from under the panel. A frame is drawn anew by its click.
function keepInSight() {
	const { node, section } = acted;
	const clicked = section?.id === "flame" ? section.querySelector(".frame.current")
		: node?.closest?.("tr, a, .line > *");

	if (section && clicked?.isConnected && !byId("selection").hidden)
		clicked.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function enterPanel(opener) {
	if (opener.isConnected && !byId("selection").contains(opener))
		panelOpener = opener;
	byId("selection").focus({ preventScroll: true });
}

// `changes` end the selection.
function leavePanel(changes) {
	const hadFocus = byId("selection").contains(document.activeElement);

	go(changes);
	if (hadFocus)
		panelOpener?.focus({ preventScroll: true });
}

// The page ends as far above the window's bottom as the panel is high.
function showPanel(content) {
	const panel = showSection("selection", content);

	panel.scrollTop = 0;
	document.documentElement.style.setProperty("--panel", panel.offsetHeight + "px");
}

// `closing` is the changes of the address that close the panel.
function panelHeading(name, details, closing) {
	const title = element("h2", name);
	const copy = button("Copy", "copy", () => {
		getSelection().selectAllChildren(title);
		document.execCommand("copy");
	});

	return element("div.heading", element("div.title", title, note(details.join(DOT))),
		element("div.controls", copy, button("Close", "close", () => leavePanel(closing))));
}
