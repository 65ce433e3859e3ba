! The modules cutensorEx, nvlamath and cublas on present data. The host's copies are wrong on
! purpose, so each right answer shows that the device's were used. For scalars it is the reverse.
! devices: emulate nvidia
! flags: -O0
! remark: Array statement with matmul runs on the GPU if it reads present data
! remark: Array statement with transpose runs on the GPU on the device's copies
program present
  implicit none
  integer, parameter :: n = 40
  real(8) :: a(n, n), b(n, n), d(n, n), original(n, n), factor
  integer :: i, j

  original = reshape([((merge(n, mod(i * j + i, 5), i == n + 1 - j), i=1, n), j=1, n)], [n, n])
  a = 0
  b = 0
  factor = 0
  !$acc data create(a, b) copyin(factor) copyout(d)
  !$acc kernels
  a = original
  b = transpose(original)
  !$acc end kernels
  factor = 2
  call statements()
  call lapack()
  call blas()
  !$acc end data
  call on_the_host()

contains

  ! Programs that are right without the modules stay right with them.
  subroutine on_the_host()
    use cutensorEx
    use nvlamath, only: dpotrf
    real(8) :: x(2, 2), y(2, 2), z(2, 2)
    integer :: info
    x = 0
    y = reshape([1, 2, 3, 4], [2, 2])
    !$acc data copy(x) create(y, z)
    !$acc kernels
    x(:, 1) = [4, 2]
    x(:, 2) = [2, 10]
    !$acc end kernels
    !$acc update self(x)
    call dpotrf('L', 2, x, 2, info)
    print '(a, 4f5.1)', 'fetched', x
    !$acc update device(x)
    z = transpose(y)
    print '(a, 4f5.1)', 'never sent', z
    x(1, 2) = 0
    z = matmul(x, y)
    print '(a, 4f5.1)', 'changed', z
    z(2, 2) = 100
    z = transpose(y) + z(2, 2)
    print '(a, 4f6.1)', 'an element', z
    !$acc update self(x) async
    !$acc wait
    x(1, 1) = 5
    x = matmul(x, y)
    x = matmul(x, y)
    !$acc update device(x)
    !$acc end data
    print '(a, 4f5.1)', 'sent back', x
  end subroutine

  subroutine statements()
    use cutensorEx
    type :: settings
      integer :: rows = 1
      real(8) :: weight = 0
    end type
    type(settings) :: set
    integer :: step
    !$acc data copyin(set)
    set = settings(n, 1)
    d(:set%rows, :) = set%weight * factor * matmul(a(:set%rows, :), transpose(b))
    !$acc end data
    !$acc kernels
    do step = 1, 3
      d = d + matmul(a, a)
    end do
    !$acc end kernels
    !$acc host_data use_device(b, d)
    b = transpose(d)
    !$acc end host_data
    !$acc update self(b)
    print '(a, l2)', 'statements', all(transpose(b) == 5 * matmul(original, original))
  end subroutine

  ! Solves a x = d, and then asks for a workspace that is itself on the device.
  subroutine lapack()
    use nvlamath
    integer :: pivots(n), info
    real(8) :: work(1)
    call dgesv(n, n, a, n, pivots, d, n, info)
    !$acc update self(d)
    print '(a, i2, l2)', 'nvlamath', info, all(abs(d - 5 * original) < 1d-9)
    !$acc data copyout(work, info)
    !$acc host_data use_device(a, b, work, info)
    call dgeqrf(n, n, a, n, b, work, -1, info)
    !$acc end host_data
    !$acc end data
    print '(a, i2, l2)', 'query', info, work(1) >= n
  end subroutine

  subroutine blas()
    use cublas
    real(8) :: total
    complex(8) :: z(2) = [(1, 2), (3, -1)], product
    !$acc kernels
    a = 1
    b = 3
    !$acc end kernels
    !$acc data copyin(z)
    !$acc host_data use_device(a, b, d, z)
    call cublasDgemm('N', 'Transpose', n, n, n, 1d0, a, n, b, n, 0d0, d, n)
    call daxpy(n, 2d0, b, 1, d(1, 2), 1)
    call dtrsm('L', 'U', 'N', 'U', 1, n, 2d0, a, n, d, n)
    total = cublasDdot(n * n, a, 1, d, 1)
    i = cublasIdamax(n * n, d, 1)
    product = zdotc(2, z, 1, z, 1)
    !$acc end host_data
    !$acc end data
    print '(a, 4(1x, i0))', 'cublas', nint(total), i, nint(product%re), nint(ddot(2, [1d0, 2d0], 1, [3d0, 4d0], 1))
  end subroutine
end program
