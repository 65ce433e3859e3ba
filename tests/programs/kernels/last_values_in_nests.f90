! A scalar that an inner loop sets keeps its last value, under independent too.
program last_values_in_nests
  implicit none
  integer :: a(300, 300), i, j, last, n
  do n = 0, 300, 150
    last = -1
    !$acc kernels loop independent
    do j = 1, 200
      do i = 1, n
        last = i * j
        a(i, j) = last
      end do
    end do
    print '(i0)', last
    !$acc kernels loop independent collapse(2)
    do j = 1, 100
      do i = 1, n
        last = i + j
      end do
    end do
    print '(i0)', last
    !$acc kernels loop independent gang(7)
    do j = 1, 50
      !$acc loop independent vector(64)
      do i = 1, n
        last = i - j
        a(i, j) = last
      end do
    end do
    print '(i0)', last
  end do
end program
