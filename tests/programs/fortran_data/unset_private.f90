! remark: private 'k' is never set here, so its value from outside is used
! remark: private 'scale' is never set here
! remark: private 'shift' is never set here
! remark: private 'weights' is never set here
! no-remark: private 'j'
! no-remark: private 'twice'
program unset_private
  implicit none
  integer :: grid(50, 40), j, k, twice, scale, shift, weights(2)
  scale = 3
  shift = 5
  weights = [10, 20]
  !$acc kernels
  !$acc loop independent
  do k = 1, 40
    !$acc loop independent private(j, k, twice, scale)
    do j = 1, 50
      twice = 2 * j
      grid(j, k) = 1000 * k + scale * twice
    end do
  end do
  !$acc end kernels
  print '(i0, 1x, i0)', grid(2, 1), grid(50, 40)

  !$acc parallel private(shift)
  !$acc loop collapse(2) private(j, k, weights)
  do k = 1, 40
    do j = 1, 50
      grid(j, k) = shift + weights(mod(j, 2) + 1)
    end do
  end do
  !$acc end parallel
  print '(i0, 1x, i0)', grid(1, 1), grid(50, 40)
end program
