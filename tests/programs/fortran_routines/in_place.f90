! Internal procedures and statement functions see their host's variables, and small routines leave
! loops that the compiler can prove parallel.
! remark: 33, Loop is parallelizable
! remark: 36, Loop is parallelizable
! remark: 39, Loop is parallelizable
module small
contains
  real function mean(x, i, weight)
    real, intent(in) :: x(:)
    real, optional :: weight
    mean = (x(i - 1) + x(i + 1)) / 2
    if (present(weight)) mean = mean * weight
  end function

  subroutine store(to, n, at, value)
    real :: to(n)
    integer :: at
    if (value < 0) return
    to(at) = value
  end subroutine
end module

program in_place
  use small
  parameter (n = 50)
  real :: a(n), b(n) = 0, c(n) = 0
  interface fill
    procedure fill_pointer, fill_allocatable
  end interface
  square(x) = x * x + offset
  a = [(i, i = 1, n)]; offset = 1; w = 2
  !$acc kernels
  do i = 2, n - 1
    b(i) = mean(a, i) + mean(a, i, w)
  end do
  do i = 1, n
    call store(c, n, i, square(a(i)) - 10)
  end do
  do i = 1, n
    call shift(a(i), clipped(i))
  end do
  !$acc end kernels
  print *, nint(sum(a)), nint(sum(b)), nint(sum(c))

  !$acc serial copy(k)
  k = 1
  call advance(a(k))
  !$acc end serial
  print *, k, nint(a(1:2))

  block
    integer, pointer :: p(:)
    integer, allocatable :: q(:)
    allocate (p(3), q(3))
    !$acc serial
    call fill(p)
    call fill(q)
    !$acc end serial
    print *, p, q
  end block
contains
  subroutine fill_pointer(x)
    integer, pointer :: x(:)
    x = 1
  end subroutine

  subroutine fill_allocatable(x)
    integer, allocatable :: x(:)
    x(:) = 2
  end subroutine

  subroutine shift(x, by)
    x = x + by + offset
  end subroutine

  function clipped(j)
    clipped = 10
    if (j > 10) return
    clipped = square(real(j)) - j * j + j
  end function

  subroutine advance(x)
    k = k + 1
    x = -clipped(k)
  end subroutine
end program
