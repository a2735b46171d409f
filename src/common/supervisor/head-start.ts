// Writing a checkout's files takes about as long as starting Node, so a fresh sandbox does both at once.
import { INSIDE } from './layout.ts';

/** The supervisor's option that names the commit being written and the process that writes it, as `commit:pid`. */
export const HEAD_START_OPTION = 'head-start';

/**
 * A shell script whose `$0` is the commit, and whose arguments are the supervisor's command. Git gets a folder of
 * its own, since the supervisor makes the checkout's meanwhile. It is left to the init, which reaps it.
 */
export const HEAD_START_SCRIPT = `pid=$({
  export GIT_DIR=${INSIDE.state}/head-start GIT_OBJECT_DIRECTORY=${INSIDE.objects}
  cd ${INSIDE.checkout} && mkdir -p .git $GIT_DIR/refs && echo $0 >$GIT_DIR/HEAD &&
  HOME=/nonexistent GIT_CONFIG_NOSYSTEM=1 GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$PWD/.git/index \\
    exec git -c checkout.workers=0 read-tree --reset -u $0
} >/dev/null 2>&1 3>&- & echo $!)
exec "$@" --${HEAD_START_OPTION}=$0:$pid`;
