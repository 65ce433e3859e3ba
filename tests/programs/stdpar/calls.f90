! flags: -stdpar
! sources: ../parts/concurrent_procedures.f90
! remark: !$acc loop gang, vector(64)
! no-remark: warning
! Calls into another file, components, atomics and directives, with no data clause.
program calls
  use material
  implicit none
  interface
    pure subroutine split(whole, tens, ones)
      integer, intent(in) :: whole
      integer, intent(out) :: tens, ones
    end subroutine
    pure subroutine note_seven(value, place)
      integer, intent(in) :: value
      integer, intent(inout) :: place
    end subroutine
  end interface
  type row
    integer, allocatable :: cells(:)
  end type
  integer, parameter :: n = 100
  integer, allocatable :: a(:)
  type(row), allocatable :: rows(:)
  type(law) :: line
  integer :: bins(0:3), tens, ones, place, count, round, i, j

  allocate (a(n))
  line%slope = 3
  do round = 1, 2
    table = [(i*round, i=1, 5*round)]
    offset = round
    do concurrent (i=1:n)
      call split(i, tens, ones)
      a(i) = looked_up(i) + squared(tens) + ones + line%at(i)
    end do
    print *, sum(a), tens*0
  end do
  print *, line%area([(law(i), i=1, 10)])
  place = 0
  do concurrent (i=1:n) shared(place)
    call note_seven(i, place)
  end do
  print *, place

  allocate (rows(6))
  do i = 1, size(rows)
    allocate (rows(i)%cells(10*i))
  end do
  do concurrent (i=1:size(rows))
    do concurrent (j=1:size(rows(i)%cells))
      rows(i)%cells(j) = i + j
    end do
  end do
  print *, [(sum(rows(i)%cells), i=1, size(rows))]

  bins = 0
  count = 0
  do concurrent (i=1:n)
    !$acc atomic update
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    !$omp atomic capture
    count = count + 1
    place = count
    !$omp end atomic
    a(place) = i
  end do
  print *, bins, count, sum(a)

  !$acc loop gang vector(64)
  do concurrent (i=1:n)
    a(i) = i
  end do
  !$acc parallel loop async(2)
  do concurrent (i=1:n) local(tens)
    tens = 10*a(i)
    a(i) = tens
  end do
  !$acc wait(2)
  print *, sum(a)
end program
