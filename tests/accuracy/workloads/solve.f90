! Many small linear systems, with formatted output.
program solve
  implicit none
  integer, parameter :: n = 6
  double precision :: a(n, n), b(n), total
  integer :: pivots(n), info, i, j, round
  character(len=32) :: text
  external :: dgesv

  total = 0
  do round = 1, 80000
    do j = 1, n
      do i = 1, n
        a(i, j) = 1d0 / (i + j + mod(round, 5))
      end do
      a(j, j) = a(j, j) + 2 + sin(dble(round + j))
      b(j) = log(dble(round + j))
    end do
    call dgesv(n, 1, a, n, pivots, b, n, info)
    write (text, '(f12.5)') b(1)
    total = total + len_trim(text)
  end do
  print *, total
end program solve
