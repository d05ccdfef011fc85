#!/usr/bin/env bats
# The scripts of examples/git. The regression is in peak memory, which a busy machine does not blur.
load common

# commit SUBJECT BLOCK-SIZE: a revision whose program holds so much memory.
commit() {
	echo "sleep 0.02; dd if=/dev/zero of=/dev/null bs=$2 count=1" >source
	git add source
	git -c user.name=test -c user.email=test@example.invalid commit -q --allow-empty -m "$1"
}

repository() {
	need_program git
	export GIT_CONFIG_GLOBAL=/dev/null RECORD_OPTIONS='-F 0 --repeats 5' THRESHOLD=500
	PATH=$ROOT/examples/git:$PATH
	git init -q -b main project && cd project || return
	commit first 1k
}

@test "against-main.sh judges what the branch and the working tree have changed" {
	repository
	commit 'a later change on main' 40M
	git checkout -q -b branch HEAD~
	run -0 against-main.sh 'cp source app' 'sh app' --threshold 500
	sed -i s/1k/40M/ source
	run -1 against-main.sh 'cp source app' 'sh app' --threshold 500 --format markdown
	[[ $output == *FAILED*memory* ]]
	run -2 against-main.sh false 'sh app'
	[ "$(git worktree list | wc -l)" -eq 1 ]
}

@test "bisect.sh finds the commit, and leaves the tree as it was" {
	repository
	commit harmless 2k
	commit culprit 40M
	commit later 41M
	run -0 bisect.sh HEAD~3 HEAD 'cp source app' 'sh app'
	[[ $output == *"$(git rev-parse HEAD~) is the first bad commit"* ]]
	[[ $(git worktree list | wc -l) -eq 1 && -z $(git status --porcelain) ]]
}
