# Bash completion for the profpipe programs. The options come from each one's --help, and so from
# the same table that parses them.
_profpipe() {
	local program=$1 word=$2 previous=$3 help line choices=
	help=$("$program" --help 2>/dev/null) || return
	if [[ $word == -* ]]; then
		choices=$(grep -oE '^ +(-., )?--[a-z-]+' <<<"$help" | grep -oE -- '--.*')
	elif [[ $previous =~ ^-[-a-zA-Z]+$ ]]; then
		# The help of an option with fixed values is a list of them: "a, b or c".
		line=$(grep -E -- "^ +(-., )?${previous}[ ,]" <<<"$help")
		if [[ $line =~ \ \ (([a-z]+,\ )+[a-z]+)\ or\ ([a-z]+)$ ]]; then
			choices="${BASH_REMATCH[1]//,/} ${BASH_REMATCH[3]}"
		fi
	fi
	mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# This file is installed under each program's name.
complete -o default -F _profpipe "${BASH_SOURCE[0]##*/}"
