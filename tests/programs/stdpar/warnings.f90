! flags: -stdpar
! remark: so they run in order: a(i) is written at line 24, and another iteration reads it as a(i-1)
! remark: so they run in order: g(i,j) is written at line 29
! remark: so they run in order: last is written at line 35, and another iteration reads it at line 35
! remark: warnings.f90:40:3: warning: this 'do concurrent' runs sequentially: work(
! remark: warnings.f90:46:3: warning: this 'do concurrent' runs sequentially on the host: 
! remark: Generating implicit local_init(weights)
! remark: Generating implicit local(here)
! no-remark: warnings.f90:5
! no-remark: warnings.f90:6
! no-remark: warnings.f90:7
! Loops that cannot be parallel get the serial answer and a warning, and no other loop gets one.
program warnings
  implicit none
  type pair
    integer :: left, right
  end type
  integer, parameter :: n = 100
  integer :: a(n), b(n), g(n, 8), weights(4), found(2), last, i, j, m
  integer, allocatable :: work(:)
  type(pair) :: here
  a = 1
  do concurrent (i=2:n)
    a(i) = a(i - 1) + 1
  end do
  g = 1
  do concurrent (i=1:n, j=2:8)
    b(i) = j
    g(i, j) = g(i, j - 1) + i
  end do
  print *, a(n), sum(g)
  last = 0
  do concurrent (i=1:n)
    if (mod(a(i), 3) /= 0) cycle
    last = last + 1
    b(last) = a(i)
  end do
  print *, last, b(last)
  allocate (work(last), source=0)
  do concurrent (i=1:n)
    work(1) = i
    work(2) = 2*i
    b(i) = work(mod(i, 2) + 1)
  end do
  print *, sum(b)
  do concurrent (i=1:n)
    call through_the_heap(i, b(i))
  end do
  print *, sum(b)
  weights = [0, 0, 5, 0]
  do concurrent (i=1:n)
    weights(1) = i
    weights(2) = -i
    if (i == 9) weights(4) = 99
    here%left = a(i)
    here%right = weights(mod(a(i), 3) + 1)
    b(i) = here%left + here%right
  end do
  print *, sum(b), weights(3:4)
  m = n/2
  do concurrent (i=1:m)
    a(i) = a(i + m) + a(n)
    if (a(i) == 160) found(1) = i
  end do
  do concurrent (i=2:n:2)
    a(i) = a(i - 1) + a(1)
  end do
  do concurrent (i=1:n)
    if (i > m) last = i
    b(i) = 0
    if (i > m) b(i) = last
  end do
  print *, sum(a), found(1), sum(b)
contains
  pure subroutine through_the_heap(count, total)
    integer, intent(in) :: count
    integer, intent(out) :: total
    integer, allocatable :: items(:)
    allocate (items(count), source=2)
    total = sum(items)
  end subroutine
end program
