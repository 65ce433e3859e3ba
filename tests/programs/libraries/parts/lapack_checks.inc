! The checks of one precision. T is its type, K its kind, and P() puts its letter before a name.
! REFERENCE() names the host's own routine, which the link's wrappers leave under another name.
! Every matrix has spare rows, which no routine may touch.

  implicit none
  private
  public :: check_all
  integer, parameter :: spare = 3
  real(K), parameter :: tolerance = 2000 * epsilon(real(1, K))

contains

  function filled(rows, columns) result(a)
    integer, intent(in) :: rows, columns
    T, allocatable :: a(:, :)
    real(K) :: parts(rows + spare, columns, 2)
    call random_number(parts)
    a = cmplx(parts(:, :, 1) - 0.5, parts(:, :, 2) - 0.5, K)
  end function

  function adjoint(a)
    T, intent(in) :: a(:, :)
    T :: adjoint(size(a, 2), size(a, 1))
    adjoint = conjg(cmplx(transpose(a), kind=K))
  end function

  ! Positive definite in one triangle, and noise in the other.
  function definite(n, uplo) result(a)
    integer, intent(in) :: n
    character, intent(in) :: uplo
    T, allocatable :: a(:, :)
    integer :: i
    a = filled(n, n)
    do i = 1, n
      a(i, i) = n + i
      if (uplo == 'U') a(i + 1:n, i) = 1000 * a(i + 1:n, i)
      if (uplo == 'L') a(i, i + 1:n) = 1000 * a(i, i + 1:n)
    end do
  end function

  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (.not. holds) print '(3a)', LETTER, what, ' is wrong'
  end subroutine

  logical function near(a, b)
    T, intent(in) :: a(:, :), b(:, :)
    near = all(abs(a - b) <= tolerance * max(real(1, K), maxval(abs(b))))
  end function

  logical function is_orthonormal(q)
    T, intent(in) :: q(:, :)
    T :: identity(size(q, 2), size(q, 2))
    integer :: i
    identity = 0
    forall (i=1:size(q, 2)) identity(i, i) = 1
    is_orthonormal = near(matmul(adjoint(q), q), identity)
  end function

  subroutine check_gemm(m, n, depth, first, second)
    integer, intent(in) :: m, n, depth
    character, intent(in) :: first, second
    T, allocatable :: a(:, :), b(:, :), c(:, :), r(:, :)
    T :: factors(1 + spare, 2)
    integer :: pass
    a = filled(merge(m, depth, first == 'n'), merge(depth, m, first == 'n'))
    b = filled(merge(depth, n, second == 'N'), merge(n, depth, second == 'N'))
    factors = filled(1, 2)
    do pass = 1, 2
      c = filled(m, n)
      r = c
      call P(gemm)(first, second, m, n, depth, factors(1, 1), a, size(a, 1), b, size(b, 1), &
                   factors(1, 2), c, m + spare)
      call REFERENCE(gemm)(first, second, m, n, depth, factors(1, 1), a, size(a, 1), b, &
                           size(b, 1), factors(1, 2), r, m + spare)
      call expect(near(c, r), 'gemm '//first//second)
      factors(1, 2) = 0
    end do
  end subroutine

  ! A column of zeros makes the matrix singular, and the factorization goes on after it.
  subroutine check_getrf(m, n, zero_column)
    integer, intent(in) :: m, n, zero_column
    T, allocatable :: a(:, :), r(:, :)
    integer :: pivots(min(m, n) + 1, 2), info(2)
    a = filled(m, n)
    if (zero_column > 0) a(:m, [zero_column, min(n, zero_column + 2)]) = 0
    r = a
    pivots = -7
    call P(getrf)(m, n, a, m + spare, pivots(1, 1), info(1))
    call REFERENCE(getrf)(m, n, r, m + spare, pivots(1, 2), info(2))
    call expect(all(info == zero_column), 'getrf''s info')
    call expect(all(pivots(:, 1) == pivots(:, 2)), 'getrf''s pivots')
    call expect(near(a, r), 'getrf')
  end subroutine

  subroutine check_gesv(n, sides, is_singular)
    integer, intent(in) :: n, sides
    logical, intent(in) :: is_singular
    T, allocatable :: a(:, :), b(:, :), ra(:, :), rb(:, :)
    integer :: pivots(n, 2), info(2), i
    a = filled(n, n)
    forall (i=1:n) a(n + 1 - i, i) = n
    if (is_singular) a(n / 2, :) = 0
    b = filled(n, sides)
    ra = a
    rb = b
    call P(gesv)(n, sides, a, n + spare, pivots(1, 1), b, n + spare, info(1))
    call REFERENCE(gesv)(n, sides, ra, n + spare, pivots(1, 2), rb, n + spare, info(2))
    call expect(all(info == merge(n, 0, is_singular)), 'gesv''s info')
    call expect(near(a, ra) .and. near(b, rb) .and. all(pivots(:, 1) == pivots(:, 2)), 'gesv')
    do i = 1, merge(0, 3, is_singular)
      b = filled(n, sides)
      rb = b
      call P(getrs)('NtC'(i:i), n, sides, a, n + spare, pivots, b, n + spare, info(1))
      call REFERENCE(getrs)('NtC'(i:i), n, sides, a, n + spare, pivots, rb, n + spare, info(2))
      call expect(all(info == 0) .and. near(b, rb), 'getrs')
    end do
  end subroutine

  subroutine check_cholesky(n, uplo)
    integer, intent(in) :: n
    character, intent(in) :: uplo
    T, allocatable :: a(:, :), b(:, :), ra(:, :), rb(:, :), original(:, :)
    integer :: info(2)
    original = definite(n, uplo)
    a = original
    ra = original
    b = filled(n, 4)
    rb = b
    call P(posv)(uplo, n, 4, a, n + spare, b, n + spare, info(1))
    call REFERENCE(posv)(uplo, n, 4, ra, n + spare, rb, n + spare, info(2))
    call expect(all(info == 0) .and. near(a / n, ra / n) .and. near(b, rb), 'posv '//uplo)
    a = original
    call P(potrf)(uplo, n, a, n + spare, info(1))
    call expect(info(1) == 0 .and. all(abs(a - ra) <= tolerance * n), 'potrf '//uplo)
    b = filled(n, 4)
    rb = b
    call P(potrs)(uplo, n, 4, a, n + spare, b, n + spare, info(1))
    call REFERENCE(potrs)(uplo, n, 4, a, n + spare, rb, n + spare, info(2))
    call expect(all(info == 0) .and. near(b, rb), 'potrs '//uplo)
    a = original
    a(n - n / 3, n - n / 3) = -1
    rb = b
    call P(posv)(uplo, n, 4, a, n + spare, b, n + spare, info(1))
    call expect(info(1) == n - n / 3 .and. all(b == rb), 'posv of an indefinite matrix')
  end subroutine

  subroutine check_qr(m, n)
    integer, intent(in) :: m, n
    T, allocatable :: a(:, :), r(:, :), c(:, :), rc(:, :), work(:)
    T :: tau(min(m, n), 2), sizes(2)
    integer :: info(2), i, rows, columns
    character :: side, trans
    a = filled(m, n)
    r = a
    call P(geqrf)(m, n, a, m + spare, tau, sizes(1), -1, info(1))
    call REFERENCE(geqrf)(m, n, a, m + spare, tau, sizes(2), -1, info(2))
    call expect(all(info == 0) .and. sizes(1) == sizes(2) .and. all(a == r), 'geqrf''s query')
    allocate (work(max(int(sizes(1)), m, 9)))
    call P(geqrf)(m, n, a, m + spare, tau(1, 1), work, size(work), info(1))
    call expect(real(work(1)) >= n, 'geqrf''s work(1)')
    call REFERENCE(geqrf)(m, n, r, m + spare, tau(1, 2), work, size(work), info(2))
    call expect(all(info == 0) .and. near(a, r) .and. near(tau(:, 1:1), tau(:, 2:2)), 'geqrf')
    do i = 1, 4
      side = 'LLRR'(i:i)
      trans = merge('N', ADJOINT_LETTER, mod(i, 2) == 0)
      rows = merge(m, 9, side == 'L')
      columns = merge(9, m, side == 'L')
      c = filled(rows, columns)
      rc = c
      call ORMQR(P)(side, trans, rows, columns, min(m, n), r, m + spare, tau(1, 2), c, &
                    rows + spare, work, size(work), info(1))
      call ORMQR(REFERENCE)(side, trans, rows, columns, min(m, n), r, m + spare, tau(1, 2), rc, &
                            rows + spare, work, size(work), info(2))
      call expect(all(info == 0) .and. near(c, rc), 'ormqr '//side//trans)
    end do
  end subroutine

  ! Singular vectors have no fixed sign, so they are checked by what defines them.
  subroutine check_gesvd(m, n, left, right)
    integer, intent(in) :: m, n
    character, intent(in) :: left, right
    T, allocatable :: a(:, :), original(:, :), r(:, :), u(:, :), vt(:, :), work(:)
    T :: best(1)
    real(K) :: s(min(m, n), 2), reals(5 * min(m, n))
    integer :: info(2), count, u_columns, vt_rows
    count = min(m, n)
    u_columns = merge(m, count, left == 'A')
    vt_rows = merge(n, count, right == 'A')
    original = filled(m, n)
    a = original
    r = original
    u = filled(m, u_columns)
    vt = filled(vt_rows, n)
    u(m + 1:, :) = 5
    vt(vt_rows + 1:, :) = 5
    call P(gesvd)(left, right, m, n, a, m + spare, s, u, m + spare, vt, vt_rows + spare, best, -1, &
                  REALS info(1))
    allocate (work(int(best(1)) + 5 * (m + n)))
    call P(gesvd)(left, right, m, n, a, m + spare, s(1, 1), u, m + spare, vt, vt_rows + spare, &
                  work, int(best(1)), REALS info(1))
    call REFERENCE(gesvd)('N', 'N', m, n, r, m + spare, s(1, 2), u, 1, vt, 1, work, size(work), &
                          REALS info(2))
    call expect(all(info == 0) .and. all(abs(s(:, 1) - s(:, 2)) <= tolerance * s(1, 2)) .and. &
                all(a(m + 1:, :) == original(m + 1:, :)) .and. all(u(m + 1:, :) == 5) .and. &
                all(vt(vt_rows + 1:, :) == 5), 'gesvd''s values')
    if (left == 'O') u = a(:, :count)
    if (right == 'O') vt = a(:count, :)
    if (left /= 'N') call expect(is_orthonormal(u(:m, :)), 'gesvd''s u '//left//right)
    if (right /= 'N') call expect(is_orthonormal(adjoint(vt(:vt_rows, :))), 'gesvd''s vt '//left//right)
    if (left /= 'N' .and. right /= 'N') &
      call expect(near(matmul(u(:m, :count) * spread(s(:, 1), 1, m), vt(:count, :)), &
                       original(:m, :)), 'gesvd '//left//right)
  end subroutine

  subroutine check_syevd(n, job, uplo)
    integer, intent(in) :: n
    character, intent(in) :: job, uplo
    T, allocatable :: a(:, :), r(:, :), whole(:, :), work(:)
    real(K) :: w(n, 2), reals(1 + 5 * n + 2 * n * n)
    integer :: info(2), integers(3 + 5 * n), i
    a = definite(n, uplo) / n
    r = a
    whole = a(:n, :)
    do i = 1, n
      if (uplo == 'U') whole(i + 1:, i:i) = adjoint(whole(i:i, i + 1:))
      if (uplo == 'L') whole(i:i, i + 1:) = adjoint(whole(i + 1:, i:i))
    end do
    allocate (work(1 + 6 * n + 2 * n * n))
    integers = 0
    call SYEVD(P)(job, uplo, n, a, n + spare, w(1, 1), work, size(work), SIZED_REALS integers, &
                  size(integers), info(1))
    call expect(real(work(1)) >= n .and. integers(1) >= 1, 'syevd''s workspace sizes')
    do i = 1, merge(n, 0, job == 'N')
      if (uplo == 'U') call expect(all(a(i + 1:, i) == r(i + 1:, i)), 'syevd''s other triangle')
    end do
    call SYEVD(REFERENCE)('N', uplo, n, r, n + spare, w(1, 2), work, size(work), &
                          SIZED_REALS integers, size(integers), info(2))
    call expect(all(info == 0) .and. all(abs(w(:, 1) - w(:, 2)) <= tolerance * w(n, 2)) .and. &
                all(a(n + 1:, :) == r(n + 1:, :)), 'syevd''s values')
    if (job == 'V') call expect(is_orthonormal(a(:n, :)) .and. near(matmul(whole, a(:n, :)), &
                                a(:n, :) * spread(w(:, 1), 1, n)), 'syevd''s vectors '//uplo)
  end subroutine

  ! The program's own xerbla lets these return.
  subroutine check_bad_arguments()
    T :: a(4, 4), b(4, 4), work(40)
    real(K) :: s(4), reals(40)
    integer :: pivots(40), info(8)
    a = 1
    b = 2
    call P(getrf)(4, 4, a, 3, pivots, info(1))
    call P(getrs)('X', 4, 1, a, 4, pivots, b, 4, info(2))
    call P(gesv)(4, -1, a, 4, pivots, b, 4, info(3))
    call P(posv)('L', 4, 1, a, 4, b, 1, info(4))
    call P(geqrf)(4, 4, a, 4, b, work, 3, info(5))
    call P(gesvd)('O', 'O', 4, 4, a, 4, s, b, 4, b, 4, work, 40, REALS info(6))
    call SYEVD(P)('V', 'L', 4, a, 4, s, work, 9, SIZED_REALS pivots, 40, info(7))
    call P(potrf)('U', 0, a, 1, info(8))
    call expect(all(info == [-4, -1, -2, -7, -7, -2, -8, 0]) .and. all(a == 1) .and. all(b == 2), &
                ' routines'' info for bad arguments')
  end subroutine

  subroutine check_all(n)
    integer, intent(in) :: n
    integer :: i, j
    do i = 1, 3
      do j = 1, 3
        call check_gemm(n, n / 2, n + 5, 'ntc'(i:i), 'NTC'(j:j))
      end do
    end do
    call check_getrf(n, n, 0)
    call check_getrf(n + 9, n, 0)
    call check_getrf(n, n + 9, 0)
    call check_getrf(n, n, 1)
    call check_getrf(n + 9, n, n / 2)
    call check_getrf(n, n, n)
    call check_getrf(1, 1, 0)
    call check_gesv(n, 3, .false.)
    call check_gesv(n, 1, .true.)
    do i = 1, 2
      call check_cholesky(n, 'LU'(i:i))
      call check_syevd(n, 'V', 'LU'(i:i))
      call check_syevd(n, 'N', 'LU'(i:i))
    end do
    call check_qr(n + 9, n)
    call check_qr(n, n + 9)
    do i = 1, 4
      do j = 1, merge(3, 4, i == 4)
        call check_gesvd(min(n, 40) + 9, min(n, 40), 'ASNO'(i:i), 'ASNO'(j:j))
        call check_gesvd(min(n, 40), min(n, 40) + 9, 'ASNO'(i:i), 'ASNO'(j:j))
      end do
    end do
    call check_bad_arguments()
    print '(2a)', LETTER, ' checked'
  end subroutine
