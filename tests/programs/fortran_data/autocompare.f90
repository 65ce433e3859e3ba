! flags: -gpu=autocompare
! devices: emulate nvidia
! fails: autocompare.f90:29: fault: state%u(2,-1) is 1 on the GPU and 0 on the CPU
! stderr: gangway: 1 fault was found
program autocompare
  use openacc
  implicit none
  type :: model
    real(8), allocatable :: u(:, :)
  end type
  type(model) :: state
  complex :: z(50)
  real(8) :: total
  integer :: i, j
  allocate (state%u(0:9, -3:3), source=0d0)
  total = 0
  !$acc data copy(state, state%u) copyout(z)
  !$acc kernels
  z = [(exp(cmplx(0, i)), i = 1, 50)]
  state%u = state%u + abs(z(7))
  total = sum(state%u)
  !$acc end kernels
  !$acc serial
  print '(a)', 'printed once'
  !$acc end serial
  print '(i0)', nint(total)
  flush (6)

  !$acc parallel loop collapse(2)
  do j = -3, 3
    do i = 0, 9
      state%u(i, j) = merge(1, 0, acc_on_device(acc_device_not_host) .and. i == 2 .and. j == -1)
    end do
  end do
  !$acc end data
end program
