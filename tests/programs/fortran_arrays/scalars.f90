! Inquiries, pointers, characters, constants, default initialization and the variables of routines.
module scalars_data
  implicit none
  type point
    integer :: x = 3, y(2) = [4, 5]
    character(3) :: label = 'ab'
    logical :: is_set = .true.
  end type
  type segment
    type(point) :: ends(2)
    integer, pointer :: weights(:) => null()
  end type
  type(point), parameter :: corners(2) = [point(1, [2, 3], 'nw', .false.), point(7, 8, 'se')]
  character(*), parameter :: words(3) = [character(5) :: 'one', 'two', 'three']
  integer :: table(-2:2)
  integer, allocatable :: heap(:, :)
  !$acc declare create(table, heap)
contains
  integer function looked_up(i)
    !$acc routine seq
    integer, intent(in) :: i
    integer :: factors(3) = [10, 20, 30]
    integer :: work(0:i)
    type(segment) :: s
    work = 1
    looked_up = table(i - 2) * factors(i) + heap(i, 0) + sum(work) + s%ends(2)%y(2) + ubound(heap, 2)
    if (associated(s%weights) .or. .not. s%ends(1)%is_set) looked_up = -1
  end function

  subroutine inquire_about(a, b, answers, absent)
    integer :: a(2:, :), b(3, -1:*), answers(:)
    integer, optional :: absent(:)
    integer :: d
    d = 2
    !$acc serial present(a) copyin(b(:, -1:0))
    answers(1:8) = [lbound(a), ubound(a), shape(a), size(a), size(a, d)]
    answers(9:12) = [lbound(b), ubound(b, 1), size(b(:, :0))]
    answers(13:16) = [lbound(a(3:, :)), ubound(a(d + 3:3, ::2))]
    answers(17:18) = merge(1, 0, [present(absent), is_contiguous(a)])
    !$acc end serial
  end subroutine
end module

program scalars
  use scalars_data
  implicit none
  integer :: i, answers(18), found(3), bits, m(6, 4)
  integer, allocatable :: empty(:)
  integer, target :: t(12)
  integer, pointer :: p(:), view(:, :), one
  character(8) :: text, names(3)
  character(12) :: joined
  logical :: truths(8)
  real :: x

  table = [1, 2, 3, 4, 5]
  allocate (heap(3, 0:1), empty(5:2))
  heap = 100
  !$acc update device(table, heap)
  !$acc parallel loop
  do i = 1, 3
    found(i) = looked_up(i) + corners(min(i, 2))%y(2) + len_trim(words(i))
  end do
  print '(3i5)', found

  m = 0
  !$acc data copy(m)
  call inquire_about(m(1:6:2, :), m, answers)
  !$acc end data
  print '(18i3)', answers

  t = [(i, i = 1, 12)]
  !$acc serial private(p, view, one)
  p => t(2:12:2)
  p(0:) => p(2:)
  view(1:3, 0:3) => t
  one => view(2, 1)
  one = 50
  answers(1:8) = [lbound(p), ubound(p), p(1), view(3, 3), lbound(empty), ubound(empty), size(empty), t(5)]
  truths(1:4) = [associated(p, t(4:12:2)), associated(p, t), associated(one, t(5)), allocated(empty)]
  nullify (p)
  truths(5) = associated(p)
  !$acc end serial
  print '(8i4)', answers(1:8)
  print '(5l2)', truths(1:5)

  text = 'gang'
  x = 1.5
  bits = 255
  !$acc serial copy(text, joined, bits)
  joined = trim(text) // '-' // words(2)
  text(2:5) = text(1:4)
  names = words
  names(2:3) = names(1:2)
  names(1) = adjustr(names(1))
  names(:)(8:8) = achar(iachar('0') + [1, 2, 3])
  truths(1:5) = [text == 'ggang', text < 'h', llt(text, 'gg'), 'a' > text(3:2), corners(2)%label == 'se']
  answers(1:6) = [index(joined, 'g'), index(joined, 'g', .true.), scan(joined, 'wt'), &
                  verify(joined, 'agn'), len(text(2:)), transfer(x, 0)]
  call mvbits(5, 0, 3, bits, 2)
  !$acc end serial
  print '(5(a, "|"))', joined, text, names
  print '(5l2)', truths(1:5)
  print '(7i11)', answers(1:6), bits
end program
