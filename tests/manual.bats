#!/usr/bin/env bats
load common

programs() {
	basename -s .c "$ROOT"/bin/*.c
}

@test "every page is clean under mandoc" {
	need_program mandoc
	cd "$ROOT/man"
	mandoc -T lint ./*.[1-7]
}

@test "each page lists exactly the options of --help" {
	for program in $(programs); do
		echo "$program"
		same "$("$program" --help | sed -nE 's/^ +((-., )?--[a-z-]+).*/\1/p' | sort)" \
			"$(sed -nE 's/^\.It Fl ((.) , Fl )?-([a-z-]+).*/-\2, --\3/p' "$ROOT/man/$program.1" |
				sed 's/^-, //' | sort)"
		[[ $("$program" --version) == "$program (profpipe) "* ]]
		refuses "$program: unknown option '--no-such'" "$program" --no-such
	done
}

@test "the examples in each page run, and print what the page shows" {
	for page in "$ROOT"/man/*.[157]; do
		echo "$page"
		rm -rf data && cp -r "$ROOT/examples/data" data
		sed -n '/^\.Sh EXAMPLES/,/^\.Sh [^E]/p' "$page" | sed 's/\\&//g; s/\\-/-/g; s/\\e/\\/g' | awk '
			function finish() {
				if (command != "") print "{ " command "\n} >actual" (shown == "" ? "" : "\ndiff - actual <<\"END\"\n" shown "END")
				command = shown = ""
			}
			/^\.Bd/ { inside = 1; next }
			/^\.Ed/ { finish(); inside = 0 }
			!inside { next }
			command ~ /[\\|]$/ && shown == "" { command = command "\n" $0; next }
			/^\$ / { finish(); command = substr($0, 3); next }
			{ shown = shown $0 "\n" }' >examples.sh
		[[ $page != *.1 || -s examples.sh ]]
		(cd data && bash -euo pipefail ../examples.sh)
	done
}

# shown COMMAND: what the README has under that command.
shown() {
	awk -v command="\$ $1" '/^```/ { inside = 0 } inside; $0 == command { inside = 1 }' "$ROOT/README.md"
}

@test "the README shows real output" {
	cd "$ROOT/examples/data"
	same "$(shown 'check-runs --annotate prices.prs.zst')" "$(check-runs --annotate prices.prs.zst)"
}
