! A host procedure of the old style, whose a(n, 1) stands for a(n, *), between regions.
subroutine fix_edge(a, n, m)
  integer :: n, m, j
  real(8) :: a(n, 1)

  do j = 1, m
    a(1, j) = a(2, j) + 1
  end do
end subroutine

program last_extent_one
  real(8) :: u(100, 100)
  integer :: step, i, j

  u = 0
  do step = 1, 3
    !$acc parallel loop collapse(2)
    do j = 1, 100
      do i = 1, 100
        u(i, j) = u(i, j) + 1
      end do
    end do
    call fix_edge(u, 100, 100)
  end do
  print '(2i6)', nint(u(1, 100)), nint(sum(u))
end program
