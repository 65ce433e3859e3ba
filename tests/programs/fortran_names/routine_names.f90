program routine_names
  real :: table(3)
  !$acc routine(nowhere) seq ! error: 'nowhere' in 'routine' is not declared, defined or called
  !$acc routine(table) seq ! error: 'table' in 'routine' is not a procedure
  table = 0
end program
