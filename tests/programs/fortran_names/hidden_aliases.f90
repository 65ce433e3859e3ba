! Scalars and records that a region changes under another name than it reads them by.
module hidden
  implicit none
  type cell
    real :: x
    integer :: k
  end type
  type field
    integer :: f(300)
  end type
  type view
    integer, pointer :: one, many(:)
    integer, allocatable :: own(:)
  end type

contains

  subroutine loop_bounds()
    integer, target :: n
    integer, pointer :: same
    integer :: counts(4), trips, i

    n = 5; trips = 0
    same => n
    !$acc serial copy(n, trips)
    do i = 1, n
      same = same - 1
      trips = trips + 1
    end do
    !$acc end serial
    print '(a,2i3)', 'bound and pointer', trips, n

    counts = 5; trips = 0
    associate (last => counts(2))
      !$acc kernels copy(counts, trips)
      do i = 1, last
        counts(2) = counts(2) - 1
        trips = trips + 1
      end do
      !$acc end kernels
    end associate
    print '(a,2i3)', 'bound and element', trips, counts(2)
  end subroutine

  ! The right side has the value that the element had before the statement.
  subroutine array_statements()
    real :: row(5000)
    integer :: i

    associate (pivot => row(3))
      row = 4
      !$acc kernels
      row = row / pivot
      !$acc end kernels
      print '(a,i5)', 'assignment', count(row == 1)
      row = 4
      !$acc kernels
      where (row >= pivot) row = pivot / 2
      forall (i = 1:5000) row(i) = row(i) / pivot
      !$acc end kernels
      print '(a,i5)', 'where and forall', count(row == 1)
    end associate
  end subroutine

  subroutine components()
    type(view) :: w
    type(cell), target :: cells(4)
    integer, target :: time, values(8)
    integer :: seen(4), i

    time = 0
    w%one => time
    !$acc kernels copy(time, seen) copyin(w, w%one)
    do i = 1, 4
      time = time + 1
      seen(i) = w%one
    end do
    !$acc end kernels
    print '(a,4i2)', 'scalar pointer', seen

    cells%k = 1; seen = 0
    w%many => cells%k
    associate (places => w%many)
      !$acc serial copy(cells, seen)
      do i = 1, 4
        places(i) = 2
        seen(cells(3)%k) = seen(cells(3)%k) + 1
      end do
      !$acc end serial
    end associate
    print '(a,4i2)', 'member section', seen

    values = 1
    w%many => values
    associate (third => w%many(3))
      !$acc kernels
      do i = 1, 8
        values(i) = values(i) + third
      end do
      !$acc end kernels
    end associate
    print '(a,8i2)', 'behind a pointer', values

    allocate (w%own(8), source=1)
    associate (third => w%own(3), own => w%own)
      !$acc kernels copy(w, w%own)
      do i = 1, 8
        w%own(i) = w%own(i) + third
      end do
      !$acc end kernels
      !$acc kernels
      own = own + 1
      w%own(1) = 0
      !$acc end kernels
    end associate
    print '(a,8i2)', 'behind an allocatable', w%own
  end subroutine

  ! What a parallel loop leaves in a scalar is read by its other name.
  subroutine after_parallel_loops()
    type(cell) :: own
    integer, target :: total
    integer, pointer :: same
    integer :: seen(2), i

    own%k = 0; total = 0
    same => total
    associate (found => own%k)
      !$acc kernels copy(own, total)
      !$acc loop independent reduction(+:total)
      do i = 1, 1000
        if (i == 700) found = 1
        total = total + i
      end do
      seen = [own%k, same]
      !$acc end kernels
    end associate
    print '(a,i2,i7)', 'after parallel loops', seen
  end subroutine

  subroutine add_to(values, term)
    integer, target :: values(:), term
    integer :: i

    !$acc kernels
    do i = 1, 8
      values(i) = values(i) + term
    end do
    !$acc end kernels
  end subroutine

  subroutine shift(new, old)
    type(field), target :: new, old
    integer :: i

    !$acc kernels
    do i = 2, 300
      new%f(i) = old%f(i - 1) + 1
    end do
    !$acc end kernels
  end subroutine

  subroutine add_and_double(first, second)
    integer, target :: first, second

    !$acc kernels
    first = first + 1
    second = second * 2
    !$acc end kernels
  end subroutine

  subroutine target_dummies()
    integer, target :: values(8), single
    type(field), target :: both

    values = 1; both%f = 0; single = 1
    call add_to(values, values(3))
    call shift(both, both)
    call add_and_double(single, single)
    print '(a,8i2,i6,i2)', 'target dummies', values, sum(both%f), single
  end subroutine
end module

program hidden_aliases
  use hidden
  call loop_bounds()
  call array_statements()
  call components()
  call after_parallel_loops()
  call target_dummies()
end program
