#!/usr/bin/env bash
# -cudalib at the link, where LAPACK's calls and array statements run, and what they move.
# shellcheck source=tests/support/shell.sh
. "$TESTS/support/shell.sh"

cat >solve.f90 <<'END'
program solve
#ifdef MODULE
  use nvlamath
#endif
  real(8), allocatable :: a(:, :), b(:)
  integer :: pivots(300), info, n, i
  read *, n
  allocate (a(n, n), b(n))
  a = 1
  forall (i=1:n) a(i, i) = 2
  b = n + 1
#ifdef PRESENT
  !$acc enter data copyin(a(:, :PRESENT))
  !$acc kernels
  a(1, 1) = 2
  !$acc end kernels
#endif
  call dgesv(n, 1, a, n, pivots, b, n, info)
  print '(i0, l2)', info, all(abs(b - 1) < 1d-9)
end program
END

# A program with no region has the targets of its link. Only a large problem goes to the device.
is_quiet gwfortran -cpp -acc=emulate solve.f90 -cudalib=nvlamath -o solve
says "routine=dgetrf" env NV_ACC_NOTIFY=3 ./solve <<<300
has "0 T" said
has "variable=a bytes=720000" said
says "0 T" env NV_ACC_NOTIFY=3 ./solve <<<50
lacks CUDA said
says "dgesv runs on the host: its arrays do not fit" env GANGWAY_EMULATE_MEMORY=100K ./solve <<<300
has "0 T" said

# The module alone is enough, and the host's LAPACK serves where there is no GPU.
gwfortran -cpp -DMODULE solve.f90 -o solve 2>said
prints "0 T" ./solve <<<300
gwfortran -cpp -DPRESENT=n -acc=emulate solve.f90 -cudalib=nvlamath -o solve
says "dgesv reads the host's copy of a, though the device may have changed" ./solve <<<50
gwfortran -cpp -DPRESENT=9 -DMODULE -acc=emulate solve.f90 -o solve
refuses "only a part of the argument a is present" ./solve <<<50
refuses "cannot be used with -i8" gwfortran -cpp -i8 solve.f90 -cudalib=nvlamath

cat >faint.f90 <<'END'
program faint
  real(8) :: a(9, 9) = 1d-295, s(9), work(99)
  call dgesvd('N', 'N', 9, 9, a, 9, s, a, 1, a, 1, work, 99, info)
  print '(i0, es9.1e3)', info, s(1)
end program
END
gwfortran -acc=emulate -gpu=nvlamath faint.f90 -o faint
says "dgesvd runs on the host: its matrix is too close" env GANGWAY_LAPACK_THRESHOLD=0 ./faint
has "0 9.0E-295" said

echo 'int main(void) { return 0; }' >empty.c
refuses "'-cudalib=cubals': there is no libcubals.so; the usual names are nvlamath" \
    gwc empty.c -cudalib=cubals
is_quiet gwc empty.c -cudalib=cutensor
refuses "cuFFT (libcufft.a) was not found: install it with the CUDA toolkit" \
    gwc -static empty.c -cudalib=cufft

# Managed arrays go up once, and the result comes back once. Small ones stay at home.
cat >repeat.f90 <<'END'
program repeat
  real, allocatable :: x(:, :), d(:, :)
  integer :: n, step
  read *, n
  allocate (x(n, n), d(n, n), source=1.0)
  do step = 1, 4
    d = 0.5 * d + matmul(x, transpose(x))
  end do
  print '(i0)', nint(16 * d(1, 1))
end program
END
gwfortran -stdpar -acc=emulate repeat.f90 -o repeat
says 6001 env NV_ACC_NOTIFY=3 ./repeat <<<200
prints 4 grep -c 'launch.*routine=sgemm' said
prints 4 grep -c launch said
moved=$(awk '/load CUDA/ { total += substr($NF, 7) } END { print total }' said)
((moved < 4 * 200 * 200 * 4)) || fail "$moved bytes moved: $(cat said)"
says 601 env NV_ACC_NOTIFY=3 ./repeat <<<20
lacks CUDA said

# With a module, data that stays on the device moves once each way, and doubt is reported.
cat >doubt.f90 <<'END'
program doubt
  use cutensorEx
  use nvlamath
  real(8) :: a(40, 40) = 1, b(40, 40), c(40, 40)
  integer :: way, pivots(40), info
  read *, way
  !$acc data copyin(a) create(b) copyout(c)
  b = matmul(a, a)
  if (way == 1) b(7, 9) = 5
  !$acc update device(b) if(way == 2)
  c = matmul(b, a)
  if (way == 3) call dgetrf(40, 40, b, 40, pivots, info)
  !$acc end data
  print '(i0)', nint(c(1, 1))
end program
END
gwfortran -acc=emulate doubt.f90 -o doubt
says 1600 env NV_ACC_NOTIFY=2 ./doubt <<<0
prints 2 grep -c 'load CUDA' said
lacks through said
says "doubt.f90:11: this statement, through cutensorEx, reads the device's copy of b" ./doubt <<<1
says "doubt.f90:8: this statement, through cutensorEx, wrote only the device's" ./doubt <<<2
says "dgetrf, through nvlamath, wrote only the device's copy of b (present since doubt.f90:7)" \
    ./doubt <<<3

# The checker blames nothing on the libraries.
gwfortran -acc=check "$TESTS/programs/libraries/present.f90" -o checked
says "sent back 35.0" ./checked
lacks "were found" said

cat >aliased.f90 <<'END'
subroutine aliased(a, b, order)
  use cutensorEx
  real :: a(9, 9), b(9, 9)
  integer :: order(9)
  !$acc host_data use_device(a, b)
  b = transpose(a(order, :))
  !$acc end host_data
end subroutine
END
refuses "aliased.f90:6:3: error: this statement has device arrays from host_data, but cannot run" \
    gwfortran -acc=emulate -c aliased.f90

# The modules that call CUDA's libraries directly compile anywhere, and link where those are.
gwfortran -acc=emulate -fsyntax-only cuda_modules.f90
if [[ $DEVICES == *nvidia* ]] && gwc empty.c -cudalib=cublas,cufft 2>said; then
    acc_fortran cuda_modules.f90 -cudalib=cublas,cufft -o modules
    prints $'cublas_v2 T 8 16 24\ncublas 0 5000\ncufft T T 4' env ACC_DEVICE_TYPE=nvidia ./modules
fi
