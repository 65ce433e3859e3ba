! remark: The lanes share the loop at line 29
! remark: The lanes share the nest at lines 50 to 51
! Searches in Fortran: a counter in an array, a private array, and lists that a pointer also reads.
program searches
  implicit none
  integer, parameter :: n = 70, room = 40
  real :: x(3, n), gaps(3, room, n, 2)
  integer :: found(n, 2), i, on
  integer, target :: lists(room, n, 2)

  x = reshape([(mod(i * i, 7), i = 1, 3 * n)], shape(x))
  lists = 0
  gaps = 0
  do on = 1, 2
    call neighbours(on == 2, lists(:, :, on), gaps(:, :, :, on), found(:, on))
  end do
  call compare('neighbours')
  call through_pointers

contains

  subroutine neighbours(is_on, list, gap, count)
    logical :: is_on
    integer :: list(:, :), count(:), i, j
    real :: gap(:, :, :), d(3)
    !$acc parallel loop private(d) copy(list, gap, count) if(is_on)
    do i = 1, n
      count(i) = 0
      do j = i + 1, n
        d = x(:, j) - x(:, i)
        if (sum(d * d) > 15) cycle
        if (count(i) < room) then
          count(i) = count(i) + 1
          list(count(i), i) = j
          gap(:, count(i), i) = d
        end if
      end do
    end do
  end subroutine

  subroutine chain(is_on, source, list, count)
    logical :: is_on
    integer, pointer :: source(:, :), list(:, :)
    integer :: count(:), i, j, k, hits
    !$acc kernels copy(source, list, count) if(is_on)
    !$acc loop independent
    do i = 1, n
      hits = 1
      ! With one array as both, each iteration reads what the one before it has stored.
      do j = 0, 2
        do k = 1, 12 + mod(i + j, 2)
          if (source(12 * j + k, i) == 0) cycle
          hits = hits + 1
          list(hits, i) = source(12 * j + k, i) + 1
        end do
      end do
      count(i) = hits
    end do
    !$acc end kernels
  end subroutine

  subroutine through_pointers
    integer, target :: fixed(room, n)
    integer, pointer :: source(:, :), list(:, :)
    fixed = lists(:, :, 1)
    source => fixed
    do on = 1, 2
      list => lists(:, :, on)
      call chain(on == 2, source, list, found(:, on))
    end do
    call compare('two arrays')
    do on = 1, 2
      list => lists(:, :, on)
      call chain(on == 2, list, list, found(:, on))
    end do
    call compare('one array')
  end subroutine

  subroutine compare(name)
    character(*) :: name
    print '(a, l2, i6)', name, all(lists(:, :, 1) == lists(:, :, 2)) .and. &
      all(gaps(:, :, :, 1) == gaps(:, :, :, 2)) .and. all(found(:, 1) == found(:, 2)), sum(found(:, 2))
  end subroutine
end program
