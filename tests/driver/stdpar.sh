# shellcheck shell=bash
# The options round do concurrent, and its new forms with no -stdpar and with no OpenACC at all.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

sources=("$TESTS/programs/parts/concurrent_loops.f90" "$TESTS/programs/stdpar/loops.f90")
expected=$(cat "$TESTS/programs/stdpar/loops.out")
is_quiet gwfortran -Wall -Werror -std=f2018 -O2 -fcheck=bounds "${sources[@]}" -o plain
prints "$expected" ./plain
readelf -d plain >libraries
lacks gangway libraries
is_quiet gwfortran -acc=emulate -Minfo=accel "${sources[@]}" -o host
prints "$expected" ./host

cat >fixed.F <<'END'
      program fixed
      integer a(9), t, s
      s = 0
#ifdef _OPENACC
      s = 100
#endif
c$omp target enter data
c$omp+  map(alloc:a)
      do 10 concurrent (i = 1:9)
     &   local(t) reduce(+:s)
         t = i
         a(i) = t
   10    s = s + t
c$omp target teams distribute parallel do reduction(+:s)
      do 20 i = 1, 9
   20    s = s + a(i)
      print '(i0)', s
      end
c$acc nonsense
END
gwfortran -w -MD fixed.F -o fixed
prints 90 ./fixed
has fixed.F fixed.d
refuses 'outside any program unit' gwfortran -stdpar=multicore -c fixed.F
gwfortran -w -acc=emulate -stdpar -mp=gpu -gpu=mem:separate -noacc fixed.F -o fixed
prints 90 ./fixed
readelf -d fixed >libraries
lacks gangway_heap libraries

printf 'real, allocatable :: a(:)\nallocate(a(9))\ndo concurrent (i = 1:9)\na(i) = i\nend do\nend\n' >small.f90
says 'Generating Multicore code' gwfortran -stdpar=multicore -Minfo=stdpar -c small.f90
lacks GPU said
says 'Generating NVIDIA GPU code' gwfortran -stdpar -acc=emulate -Minfo=stdpar small.f90 -o small
lacks Multicore said
readelf -d small >libraries
has gangway_heap libraries
is_quiet gwfortran -stdpar -nostdpar -acc=emulate -Minfo=stdpar -c small.f90
refuses "unknown value 'cpu' in '-stdpar='" gwfortran -stdpar=cpu -c small.f90

printf 'do concurrent (i = 1:9) local(t) shared(t)\nend do\nend\n' >twice.f90
refuses "twice.f90:1:41: error: 't' is in two locality lists" gwfortran -c twice.f90
left_nothing_behind
