module work
contains
  subroutine relax(t)
    real(8) :: t(100, 10)
    integer :: i, j
    !$acc kernels copy(t)
    do j = 1, 10
      do i = 1, 100
        t(i, j) = t(i, j) + 1
      end do
    end do
    !$acc end kernels
  end subroutine relax
end module work

program heat
  use nvtx
  use work
  real(8) :: t(100, 10) = 0
  character(20) :: label = "padded"
  type(nvtxRangeId) :: whole
  integer :: step, depth
  whole = nvtxRangeStart("whole")
  do step = 1, 5
    call nvtxStartRange(label, step)
    call relax(t)
    call nvtxEndRange
  end do
  depth = nvtxRangePush("last")
  call nvtxRangeEnd(whole)
  call nvtxMark("here")
  depth = nvtxRangePop()
  print '(i0)', nint(t(1, 1))
end program heat
