# Loaded by every bats file. Each test starts in an empty folder, with the programs on PATH.
bats_require_minimum_version 1.5.0

ROOT=$(realpath "$BATS_TEST_DIRNAME/..")
BUILD=${BUILD:-$ROOT/build}
DATA=$ROOT/tests/data
CORPUS=$ROOT/../shared/corpus
PATH=$BUILD/bin:$BUILD/tests/tools:$PATH
export ROOT BUILD DATA CORPUS PATH

# bats notes each command's line, which slows the helpers. What a subshell notes is lost anyway.
stop_tracing_subshells() {
	local -a words
	eval "words=($(trap -p DEBUG))"
	# shellcheck disable=SC2064
	[ -z "${words[2]:-}" ] || trap "if ((BASH_SUBSHELL)); then trap - DEBUG; else ${words[2]}; fi" DEBUG
}

setup() {
	stop_tracing_subshells
	set -o pipefail
	unset COLUMNS NO_COLOR MAKEFLAGS MAKELEVEL MFLAGS
	cd "$BATS_TEST_TMPDIR" || return
}

need_corpus() {
	[ -d "$CORPUS" ] || skip "no corpus beside the checkout"
}

need_program() {
	command -v "$1" >/dev/null || skip "$1 is not installed"
}

# Sanitizers and emulators change memory use, and do not survive a cap on it.
need_plain_build() {
	[[ $BUILD != */sanitize* && -z ${EMULATED:-} ]] || skip "needs a plain build"
}

# same EXPECTED ACTUAL
same() {
	diff <(printf '%s\n' "$1") <(printf '%s\n' "$2")
}

# refuses TEXT COMMAND...: the command exits with 2, and its message holds the text.
refuses() {
	local text=$1 status=0
	shift
	"$@" >refused.out 2>refused.err || status=$?
	cat refused.err
	[ "$status" -eq 2 ] && grep -qF -- "$text" refused.err
}

# holds FILTER [JQ-OPTION...]: the jq filter is true of standard input.
holds() {
	cat >holds.json
	jq -e "${@:2}" "def near(x): (. - x | fabs) <= 1e-9 * ([1, (x | fabs)] | max); $1" \
		holds.json >/dev/null || { head -c 4000 holds.json && false; }
}

# under_mib LIMIT COMMAND...: the command succeeds with a peak memory below the limit.
under_mib() {
	/usr/bin/time -f %M -o peak.txt "${@:2}" || return
	echo "peak: $(<peak.txt) KiB" >&2
	[ "$(<peak.txt)" -lt $(($1 * 1024)) ]
}
