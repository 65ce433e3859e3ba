#!/usr/bin/env bash
# Measures gwfortran's own time and peak memory on generated sources of 10,000 and 100,000 lines,
# with a region in every 25 to 30. "front" is the front end, from the text to the IR, which is all
# that -M runs. "passes" is -fsyntax-only, which adds every pass for a GPU and the host text. Neither
# runs NVRTC or gcc, and a stand-in replaces gfortran. A time is the lesser of two, in seconds of
# user CPU time.
#
# Usage: bench/front_end.sh                 (needs GNU time, and build/ or $GANGWAY_BUILD)
#        bench/front_end.sh SHAPE LINES     prints one of the sources: module, procedure or legacy
# shellcheck disable=SC2016 # !$acc is Fortran
set -euo pipefail
export LC_ALL=C

# Fifty lines: host code, a data construct, a stencil, a reduction, array syntax and a call.
step() {
    local number=$1
    cat <<EOF
    ! Step $number relaxes the field, and measures what is left.
    weight$number = 0.25_dp / (1 + damping)
    if (verbose .and. mod(sweeps, 10) == 0) then
      write (*, '(a, i6, es12.4)') 'step $number', sweeps, residual
    else if (residual < 0) then
      error stop 'the residual is negative'
    end if
    do k = 1, size(grid%edges)
      grid%edges(k) = grid%edges(k) * exp(-damping * k) + &
                      sum(history(1:k)) / max(k, 2)
    end do
    select case (sweeps)
    case (:0)
      label = 'start'
    case (1:100)
      label = 'early'
    case default
      label = trim(label) // '+'
    end select
    !\$acc data copy(u) create(v)
    !\$acc parallel loop collapse(2) present(u, v)
    do j = 2, ny - 1
      do i = 2, nx - 1
        v(i, j) = weight$number * (u(i - 1, j) + u(i + 1, j) + &
                             u(i, j - 1) + u(i, j + 1))
      end do
    end do
    residual = 0
    !\$acc kernels
    do j = 2, ny - 1
      do i = 2, nx - 1
        change = limited(v(i, j) - u(i, j), damping)
        residual = max(residual, abs(change))
        u(i, j) = u(i, j) + change
      end do
    end do
    u(1, :) = u(2, :)
    !\$acc end kernels
    !\$acc end data
    history = cshift(history, 1)
    history(size(history)) = residual
    if (residual > 10 * history(1)) then
      damping = min(2 * damping, 1.0_dp)
      call report(label, sweeps, residual)
    end if
    do while (damping > 0.5_dp)
      damping = damping / 2
    end do
    sweeps = sweeps + 1

EOF
}

module_start() {
    cat <<'EOF'
module solver
  implicit none
  integer, parameter :: dp = kind(1.0d0)
  type mesh
    real(dp), allocatable :: edges(:)
  end type
  type(mesh) :: grid
  real(dp) :: damping, history(64)
  logical :: verbose
contains
  pure real(dp) function limited(x, bound)
    !$acc routine seq
    real(dp), intent(in) :: x, bound
    limited = sign(min(abs(x), bound), x)
  end function
EOF
}

procedure_start() {
    cat <<EOF
  subroutine relax$1(u, v, nx, ny, sweeps)
    integer, intent(in) :: nx, ny
    integer, intent(inout) :: sweeps
    real(dp), intent(inout) :: u(nx, ny), v(:, :)
    real(dp) :: residual, change
    character(16) :: label
    integer :: i, j, k
EOF
}

# One module with many procedures.
shape_module() {
    module_start
    for ((number = 1; number <= $1 / 59; number++)); do
        procedure_start "$number"
        echo "    real(dp) :: weight$number"
        step "$number"
        echo "  end subroutine"
    done
    echo "end module"
}

# One procedure.
shape_procedure() {
    module_start
    procedure_start ""
    for ((number = 1; number <= $1 / 51; number++)); do
        echo "    real(dp) :: weight$number"
    done
    for ((number = 1; number <= $1 / 51; number++)); do
        step "$number"
    done
    printf '  end subroutine\nend module\n'
}

# External procedures with implicit types, common blocks and labels. Half are device routines.
shape_legacy() {
    for ((number = 1; number <= $1 / 25; number++)); do
        cat <<EOF
      subroutine flux$number(a, b, n)
      implicit double precision (a-h, o-z)
      dimension a(n), b(n)
      common /gas/ gamma, cv, steps
!\$acc routine(sound$number) seq
      if (n .le. 0) go to 30
      total = 0
!\$acc parallel loop reduction(+:total)
      do 10 i = 2, n
      b(i) = sound$number(a(i), gamma) - a(i - 1)
   10 total = total + b(i)
      do 20 i = 1, n
      if (b(i) .lt. 0) write (6, 40) i, b(i)
   20 continue
      steps = steps + total * cv
   30 return
   40 format (1x, i6, e12.4)
      end
      double precision function sound$number(p, gamma)
!\$acc routine seq
      implicit double precision (a-h, o-z)
      sound$number = 0
      if (p .gt. 0) sound$number = dsqrt(gamma * p)
      end

EOF
    done
}

if (($# == 2)); then
    "shape_$1" "$2"
    exit
fi

build=$(cd "${GANGWAY_BUILD:-$(dirname "$0")/../build}" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir bin
cat >bin/gfortran <<EOF
#!/bin/sh
case "\$*" in
*" -E "*) while [ "\$1" != -o ]; do shift; done; cp source.f90 "\$2" ;;
*source.f90* | *-fsyntax-only*) echo | gzip >solver.mod ;;
*) exec "$(command -v gfortran)" "\$@" ;;
esac
EOF
chmod +x bin/gfortran

# measure OPTION: prints two columns.
measure() {
    local seconds kilobytes
    rm -f times
    for _ in 1 2; do
        PATH=$work/bin:$PATH env time -f '%U %M' -a -o times \
            "$build/bin/gwfortran" -acc=gpu -gpu=cc90 "$1" source.f90
    done
    read -r seconds kilobytes < <(sort -n times)
    printf ' %9s %9d' "$seconds" $((kilobytes / 1024))
}

printf '%-10s %7s %7s %9s %9s %9s %9s\n' shape lines regions 'front s' MB 'passes s' MB
for shape in module procedure legacy; do
    for lines in 10000 100000; do
        "shape_$shape" "$lines" >source.f90
        printf '%-10s %7d %7d' "$shape" "$(wc -l <source.f90)" \
            "$(grep -cE '!\$acc (parallel|kernels)' source.f90)"
        measure -M
        measure -fsyntax-only
        echo
    done
done
