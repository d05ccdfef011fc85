#!/usr/bin/env bash
# Usage: tests/accuracy/trend.sh BUILD [HISTORIES]
# Counts the false alarms and the finds of trend-runs on simulated histories; see trend-runs(1).
set -euo pipefail
PATH=$(realpath "$1")/bin:$PATH
histories=${2:-100}
# shellcheck source=tests/history.bash
. "$(dirname "$0")/../history.bash"

# count NAME REGEX [SETTING]...: in how many histories what is found matches.
count() {
	local seed
	for seed in $(seq "$histories"); do
		simulate seed=$((1000 + seed)) "${@:3}" | found
	done | awk -v name="$1" -v wanted="$2" '{ n += $0 ~ wanted } END { printf "%-50s %4d of %d\n", name, n, NR }'
}

echo "Histories with a false alarm"
count "30 revisions of 20 functions" .
count "200 functions" . rows=200
count "3 functions" . rows=3
count "8 revisions" . runs=8
count "300 revisions" . runs=300
count "8 revisions of 3 repeats" . runs=8 repeats=3
count "1,500 samples a run" . samples=1500
count "10% of noise" . noise=0.1
count "2% of outliers" . outliers=0.02
count "a machine whose speed wanders" . machine=0.08 memory=0.8
steps=(f1:10:1.4 f2:15:0.6 f4:20:1.5 f5:25:2 f6:30:1.3 f7:35:0.7 f8:40:1.5 f9:45:1.4 f10:50:1.3 f11:12:1.5 f12:28:1.6 f13:44:0.5)
count "60 revisions, in which 12 other functions change" "f(3|1[4-9]|20) " runs=60 plant="${steps[*]}"
echo "Histories in which a change of the third function is found"
count "30%, at its revision" "f3 15 worse" plant=f3:15:1.3
count "10%" "f3 [0-9]+ worse" plant=f3:15:1.1
count "10%, at its revision" "f3 15 worse" plant=f3:15:1.1
count "30% in 8 revisions" "f3 5 worse" runs=8 plant=f3:5:1.3
count "20% spread over all 30 revisions" "f3 [0-9]+ worse" plant=f3:2:1.2:30
