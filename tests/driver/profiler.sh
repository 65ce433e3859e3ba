#!/usr/bin/env bash
# gwprof: its report, its files, and programs that end badly or have several processes.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

# shows PATTERN: a line of `said` matches.
shows() {
    grep -qaE -- "$1" said || fail "no '$1' in: $(cat said)"
}

ends_with() {
    local status=0
    "${@:2}" >said 2>&1 || status=$?
    ((status == $1)) || fail "'${*:2}' ended with status $status, not $1: $(cat said)"
}

gwc -acc=emulate,multicore,nohoist -DGANGWAY_OWN_NVTX -O1 "$PWD/profiled.c" -lnvToolsExt -o profiled
prints 10 gwprof -- ./profiled 2>messages
says '10 launches took' gwprof --trace run.json --html run.html -- ./profiled
has '20 uploads of 160 kB and 10 downloads of 80.0 kB' said
lacks 'not timed' said
shows ' 10 +parallel +profiled.c:19 +main$'
shows ' 10 +80.0 kB +10 +80.0 kB .* t +profiled.c:19$'
shows ' 9 .* download at profiled.c:19 +upload at profiled.c:19$'
shows ' 10 .* step$'
shows '^  [0-9]\. t was copied 10 times at profiled.c:19; put a data region round the loop at line 17\..* gain at most'
has '"cat":"kernel"' run.json
has '"place":"profiled.c:19","bytes":24000}' run.json
has 'emulated GPU 0 queue 1 transfers' run.json

# Names stay text.
has '</script><b>"all"\ ? �' said
has '"name":"</script><b>\"all\"\\ \u001B �"' run.json
has '\u003c/script>\u003cb>' run.html
lacks '<b>' run.html

# A stored profile gives the same report and files again.
tail -n +2 said >first_report
gwprof --trace again.json --html again.html run.json >second_report
cmp first_report second_report
cmp run.html again.html
says 't was copied 10 times at profiled.c:19' gwprof format_1.json
sed 's/"format":1/"format":2/' run.json >later.json
ends_with 125 gwprof later.json
has 'has format 2' said
head -c 2000 run.json >half.json
ends_with 125 gwprof half.json
has 'half.json is not a whole trace' said

says 'multicore CPU: busy' env ACC_DEVICE_TYPE=multicore gwprof ./profiled
shows ' 10 .* profiled.c:19 +main$'

ends_with 7 gwprof -- sh -c './profiled; exit 7'
ends_with 139 gwprof --trace crash.json -- ./profiled 0
has 'cut short' said
has '10 launches' said
has '"name":"</script>' crash.json
ends_with 130 env --default-signal=INT gwprof -- ./profiled 2
has '10 launches' said
ends_with 127 gwprof -- ./missing
ends_with 125 gwprof --html missing/page.html -- ./profiled
lacks launches said
says 'there is no profile' gwprof -- true

# Ranks, each under its own gwprof, or all under one.
OMPI_COMM_WORLD_RANK=1 gwprof --trace rank.json -- ./profiled &>messages
PMI_RANK=0 gwprof --trace rank.json -- ./profiled &>messages
says 'profiled, rank 1' gwprof --html ranks.html rank.0.json rank.1.json
has 't was copied 20 times' said
has 'profiled, rank 0' ranks.html
says 'all 2 processes' gwprof -- sh -c './profiled & ./profiled; wait'
left_nothing_behind
