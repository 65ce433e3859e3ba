module cases
  implicit none
  integer, parameter :: n = 100
  real(8), volatile :: sink
  type :: field
    real(8), allocatable :: values(:)
  end type
  real(8) :: factor = 1
  !$acc declare create(factor)
contains
  ! It runs before anything else has used the device.
  subroutine stale_declaration()
    real(8) :: a(n)
    factor = 3 ! mark: tripled
    !$acc kernels
    a = factor ! fault: device reads factor | at @tripled | update device(factor)
    !$acc end kernels
  end subroutine

  subroutine stale_under_another_name()
    real(8) :: a(4, 4)
    a = 1
    !$acc data copy(a)
    call double(a(:, 3))
    sink = a(2, 3) ! fault: host reads mapped element 10 of a (column(2) in a kernel) | update self(a)
    !$acc end data
  contains
    subroutine double(column)
      real(8) :: column(4)
      !$acc kernels present(column)
      column = 2 * column
      !$acc end kernels
    end subroutine
  end subroutine

  subroutine stale()
    real(8), allocatable :: grid(:, :), b(:)
    integer :: i, j, step
    allocate (grid(0:7, -2:13), b(n), source=1d0)
    !$acc data copy(grid, b)
    do step = 1, 20
      !$acc parallel loop collapse(2)
      do j = -2, 13
        do i = 0, 7
          grid(i, j) = grid(i, j) + 1 ! mark: grid
        end do
      end do
      sink = grid(3, -1) ! fault: host reads grid(3,-1), which is newer on the device | at @grid | update self(grid)
    end do
    b(7) = -1 ! mark: poke
    !$acc kernels
    b = b * 2 ! fault: device reads b(7), which is newer on the host | at @poke | update device(b)
    !$acc end kernels
    !$acc end data
  end subroutine

  subroutine copied_in_only(a)
    real :: a(:)
    !$acc kernels copyin(a) ! mark: in_only
    a = 2
    !$acc end kernels
    sink = sum(a) ! fault: host reads a(1) | at @in_only | copy(a)
  end subroutine

  subroutine never_initialized()
    real :: a(n), b(n)
    integer :: i
    a = 1
    !$acc parallel loop create(a) copyout(b) ! mark: created
    do i = 1, n / 2
      b(i) = a(i) ! fault: reads a(1), which was never initialized | at @created | copyin(a)
    end do
    sink = b(60) ! fault: host reads b(60), which was never initialized
  end subroutine

  subroutine outside()
    real(8) :: a(10, 10)
    integer :: i, j
    a = 0
    !$acc parallel loop copy(a(:, 2:5)) ! mark: section
    do j = 2, 6
      do i = 1, 10
        a(i, j) = 1 ! fault: writes a(1,6), which is outside the mapped section | a(1,2) to a(10,5) | at @section
      end do
    end do
  end subroutine

  subroutine absent()
    type(field) :: fields(2)
    real(8) :: total
    integer :: i
    allocate (fields(1)%values(n), fields(2)%values(n), source=1d0)
    total = 0
    !$acc parallel loop copyin(fields) reduction(+:total)
    do i = 1, 2
      total = total + fields(i)%values(3) ! fault: fields(i)%values(3), which is not present | host memory | copy(fields(i)%values)
    end do
  end subroutine

  subroutine races()
    real(8) :: a(n), b(n), work(4), total(1)
    integer :: bins(0:7), i, k
    a = [(i, i = 1, n)]
    b = a
    work = 0
    total = 0
    bins = 0
    !$acc data copy(a, b, bins, work, total)
    !$acc kernels loop independent
    do i = 2, n ! mark: carried
      a(i) = a(i - 1) + 1 ! fault: race: iteration i=3 reads a(2) | loop at @carried | loop seq
    end do
    !$acc parallel loop
    do i = 1, n
      k = mod(i, 8)
      bins(k) = bins(k) + 1 ! fault: iteration i=9 reads bins(1) | atomic update
    end do
    !$acc parallel loop
    do i = 1, n
      total(1) = total(1) + b(i) ! fault: total(1) | reduction
    end do
    !$acc parallel loop
    do i = 1, n
      work = b(i) ! fault: writes work(1) | private(work)
      a(i) = sum(work)
    end do
    !$acc parallel num_gangs(4)
    total(1) = total(1) + 1 ! fault: race: gang | serial
    !$acc end parallel
    !$acc end data
  end subroutine

  subroutine waits()
    real(8) :: a(n), b(n), total
    integer :: i
    a = 1
    total = 0
    !$acc data copy(a) create(b)
    !$acc kernels async(1) ! mark: first
    a = a + 1
    !$acc end kernels
    !$acc parallel loop async(2)
    do i = 1, n
      b(i) = a(i) ! fault: device reads a(1) before the wait | on queue 1 | wait(1)
    end do
    !$acc update self(b) async(2) ! mark: update
    sink = b(5) ! fault: host reads b(5) before the wait | transfer at @update | wait(2)
    !$acc parallel loop reduction(+:total) async(1)
    do i = 1, n
      total = total + a(i)
    end do
    sink = total ! fault: host reads total before the wait
    !$acc wait
    !$acc end data
  end subroutine

  subroutine input_and_output()
    real(8) :: a(4, 4), b(n)
    integer :: unit
    a = 0
    b = 7
    open (newunit=unit, status='scratch')
    !$acc data copy(a, b)
    !$acc kernels
    a(2, :) = 1
    !$acc end kernels
    write (unit, *) a(1, :)
    write (unit, *) a(:, 3) ! fault: host reads a(2,3)
    write (unit, *) a(2, 4) ! fault: host reads a(2,4)
    rewind (unit)
    read (unit, *) b(1)
    read (unit, *) b(11:14) ! mark: input
    call random_number(b(21:30)) ! mark: random
    !$acc serial
    a(1, 1) = b(12) ! fault: b(12) | at @input
    a(1, 2) = b(25) ! fault: b(25) | at @random
    !$acc end serial
    !$acc end data
  end subroutine

  subroutine notes()
    real(8), save :: a(n) = 1, b(n) = 0
    !$acc enter data copyin(a) ! note: a is still mapped at exit
    !$acc update self(a) ! note: copying a to the host changed nothing
  end subroutine
end module

program faults
  use cases
  real :: a(n) = 1
  call stale_declaration()
  call stale_under_another_name()
  call stale()
  call copied_in_only(a)
  call never_initialized()
  call outside()
  call absent()
  call races()
  call waits()
  call input_and_output()
  call notes()
  print '(a)', 'done'
end program
