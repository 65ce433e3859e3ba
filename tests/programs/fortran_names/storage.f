c     Common blocks, data statements and implicit types, in routines.
      program storage
      implicit real*8 (d)
      character*3 tag
      common /mixed/ tag, dscale, n, steps(2) // base
      dimension dfound(4)
c$acc declare create(/mixed/)
      tag = 'abc'
      dscale = 0.25d0
      n = 3
      steps(1) = 10
      steps(2) = 20
      base = 100
c$acc update device(/mixed/)
c$acc parallel loop copyout(dfound)
      do 10 i = 1, 4
        dfound(i) = dvalue(i) + base
   10 continue
      do 20 i = 1, 4
        if (dfound(i) .ne. dvalue(i) + base) error stop 1
   20 continue
      if (dfound(2) .ne. 0.5 + 3 + 20 + 7 + 2 + 8 + 121 + 100) stop 2
      print *, 'ok'
      end

      function dvalue(k)
c$acc routine seq
      implicit real*8 (d)
      character*3 label
      common /mixed/ label, dfactor, m, first, second
c$acc declare create(/mixed/)
      parameter (two = 2)
      dimension table(4), matrix(2,4)
      integer old(4) /2*8, 2*9/
      character letters(4)
      data table /1, 3*7/, ((matrix(i,j), j = 1, 4), i = 1, 2)
     &  /1, 2, 3, 4, 4*0/
      data letters(1:2), letters(3), letters(4) /'x', 'y', 2*'z'/
      dvalue = k * dfactor + m + second + table(k) + matrix(1,k)
     &  + old(k) + ichar(letters(k))
      end
