! flags: -Minfo=intensity -acc=multicore
! remark: 10, Intensity = 0.67 (2 operations, 3 memory accesses, in its innermost loops)
! remark: 11, Intensity = 0.67 (2 operations, 3 memory accesses)
! remark: 16, Intensity = 1.50 (3 operations, 2 memory accesses)
program intensity
  real :: a(4, 4), b(5, 4) = 1, c(4, 4)
  integer :: i, j

  !$acc kernels
  do j = 1, 4
    do i = 1, 4
      a(i, j) = 2 * (b(i, j) + b(i + 1, j))
    end do
  end do
  !$acc end kernels
  c = sqrt(a) * 3 + size(b)
  print '(i0)', nint(c(1, 1))
end program intensity
