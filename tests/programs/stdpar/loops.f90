! flags: -stdpar
! sources: ../parts/concurrent_loops.f90
! remark: Generating implicit reduction(+:total)
! remark: Generating implicit local(work)
! no-remark: warning
program loops
  use concurrent_loops
  call run_all()
end program
