! Conjugate gradients from Fortran: A x = b for a one-dimensional Laplacian in 1-based CSR.
program from_fortran
  use, intrinsic :: iso_fortran_env, only: real64
  use bitspmv
  implicit none

  integer, parameter :: n = 100
  integer :: ia(n + 1), ja(3*n), entries, i, j, iteration
  real(real64) :: values(3*n), b(n), x(n), r(n), p(n), q(n), rr, previous_rr, pq, norm
  type(bitspmv_matrix) :: a
  type(bitspmv_status) :: status

  entries = 0
  do i = 1, n
    ia(i) = entries + 1
    do j = max(i - 1, 1), min(i + 1, n)
      entries = entries + 1
      ja(entries) = j
      values(entries) = merge(2, -1, i == j)
    end do
  end do
  ia(n + 1) = entries + 1

  call bitspmv_create(a, BITSPMV_CSR, n, n, ia, ja(:entries), values(:entries), status=status)
  if (status%code /= BITSPMV_OK) then
    print *, "no matrix: ", status%message()
    error stop
  end if

  ! Without a status, a call that fails ends the program with its message.
  x = 1
  call bitspmv_multiply(a, x, b)

  x = 0
  r = b
  p = r
  rr = dot_product(r, r)
  do iteration = 1, n
    call bitspmv_multiply_dot(a, p, q, pq)
    x = x + rr/pq*p
    r = r - rr/pq*q
    previous_rr = rr
    rr = dot_product(r, r)
    if (sqrt(rr) < 1e-12_real64) exit
    p = r + rr/previous_rr*p
  end do

  call bitspmv_residual(a, x, b, r, norm)
  call bitspmv_destroy(a)
  print "(i0, a, es8.2)", iteration, " iterations, residual ", norm
  if (.not. all(abs(x - 1) < 1e-9_real64)) error stop "the solution is wrong"
end program
