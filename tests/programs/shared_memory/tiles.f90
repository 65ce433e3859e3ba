! Transposes, products and histograms that go through shared memory, against array intrinsics.
! remark: old(i,j) is transposed in tiles, through shared memory
! remark: box(i,j,k) is transposed in tiles
! remark: in step, and share a(i,k,batch), b(k,j) through shared memory
! remark: Each block sums its additions to counts in shared memory
! remark: Each block sums its additions to weights in shared memory
! no-remark: additions to tickets
! no-remark: twice(i,j) is transposed
program tiles
  implicit none
  integer, parameter :: n = 301, m = 290, p = 35, samples = 50001
  real(8) :: old(0:70, -3:41), new(-3:41, 0:70), twice(0:70, -3:41), weights(-2:9)
  real :: box(33, 3, 40), turned(40, 3, 33), a(n, p, 4), b(p, m), c(n, m, 4)
  integer :: counts(-2:9), tickets(-2:9), drawn(samples), keys(samples), i, j, k, batch, key

  old = reshape([(i, i = 1, size(old))], shape(old))
  box = reshape([(i, i = 1, size(box))], shape(box))
  a = reshape([(mod(i * 7, 11) - 5, i = 1, size(a))], shape(a))
  b = reshape([(mod(i * 5, 13) - 6, i = 1, size(b))], shape(b))
  keys = [(mod(i * 7, 12) - 2, i = 1, samples)]

  new = 1
  !$acc kernels
  do j = -3, 41
    do i = 0, 70
      new(j, i) = new(j, i) + old(i, j) * i
    end do
  end do
  do k = 1, 40
    do j = 1, 3
      do i = 1, 33
        turned(k, j, i) = box(i, j, k)
      end do
    end do
  end do
  !$acc end kernels
  print *, all(new == 1 + transpose(old * spread([(i, i = 0, 70)], 2, 45)))
  print *, all(turned == reshape(box, [40, 3, 33], order=[3, 2, 1]))

  ! The load must see the store before it.
  !$acc parallel loop collapse(2)
  do j = -3, 41
    do i = 0, 70
      twice(i, j) = 2 * old(i, j)
      new(j, i) = twice(i, j)
    end do
  end do
  print *, all(new == 2 * transpose(old))

  !$acc kernels
  do batch = 1, 4
    do j = 1, m
      do i = 1, n
        c(i, j, batch) = 0
        do k = 1, p
          c(i, j, batch) = c(i, j, batch) + a(i, k, batch) * b(k, j)
        end do
      end do
    end do
  end do
  !$acc end kernels
  print *, (all(c(:, :, batch) == matmul(a(:, :, batch), b)), batch = 1, 4)

  counts = 100
  weights = 0
  tickets = 0
  !$acc parallel loop
  do i = 1, samples
    key = keys(i)
    if (mod(i, 5) /= 0) then
      !$acc atomic
      counts(key) = counts(key) - 1
    end if
    !$acc atomic
    weights(key) = weights(key) + i
  end do
  print *, all(counts == [(100 - count(keys == k .and. [(mod(i, 5) /= 0, i = 1, samples)]), k = -2, 9)])
  print *, all(weights == [(sum([(i, i = 1, samples)], keys == k), k = -2, 9)])

  ! A capture needs the true count.
  !$acc parallel loop
  do i = 1, samples
    !$acc atomic capture
    tickets(keys(i)) = tickets(keys(i)) + 1
    drawn(i) = tickets(keys(i))
    !$acc end atomic
  end do
  print *, sum(drawn) == sum(tickets * (tickets + 1) / 2)

  call add_held(keys(40:1:-1), 40, 1000, drawn)
  print *, all(drawn == [(i + sum(keys(:40)), i = 1, samples)])
contains
  ! The block must not fetch what the condition skips, in an array that runs backwards.
  subroutine add_held(terms, held, most, sums)
    integer, intent(in) :: terms(:), held, most
    integer, intent(out) :: sums(:)
    integer :: total
    !$acc parallel loop
    do i = 1, size(sums)
      total = i
      do k = 1, most
        if (k <= held) total = total + terms(k)
      end do
      sums(i) = total
    end do
  end subroutine
end program
