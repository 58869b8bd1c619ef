! Sections that are not contiguous, which the CPU takes through a copy.

  subroutine test_sections()
    type :: node
      integer(c_int32_t) :: label
      ELEMENT :: value
    end type
    type(bitspmv_matrix) :: a
    type(node), target :: nodes(4)
    integer :: indices(2, 8)
    ELEMENT :: u(10, 8), v(10, 8), expected(10, 8), dot
    ELEMENT, pointer :: component(:)
    real(wp) :: norm
    integer :: i

    u = reshape(numbers(size(u), 7), shape(u))
    v = reshape(numbers(size(v), 11), shape(v))
    expected = v

    indices(1, :) = rows
    indices(2, :) = columns
    u(10, :) = values
    call bitspmv_create(a, BITSPMV_COO, 4, 5, indices(1, :), indices(2, :), u(10, :), &
                        bitspmv_build_options(updatable=.true.))
    call check_matrix(a, wide, "a matrix from sections")
    u(10, :) = 2*values(8:1:-1)
    call bitspmv_update_values(a, u(10, 8:1:-1))
    call check_matrix(a, 2*wide, "new values from a reversed section")

    call bitspmv_multiply(a, u(9:1:-2, 1), v(2, ::2), beta=beta)
    expected(2, ::2) = 2*matmul(wide, u(9:1:-2, 1)) + beta*expected(2, ::2)
    call check(holds(v, expected), "strided vectors")
    call bitspmv_multiply_many(a, u(::2, 3:1:-1), v(8:2:-2, 2:8:3), beta=beta)
    expected(8:2:-2, 2:8:3) = 2*matmul(wide, u(::2, 3:1:-1)) + beta*expected(8:2:-2, 2:8:3)
    call check(holds(v, expected), "blocks that are strided both ways")
    call bitspmv_multiply_many(a, transpose(u(:2, :5)), v(9:5:-4, :4), &
                               y_order=BITSPMV_ORDER_ROW_MAJOR)
    expected(9:5:-4, :4) = 2*matmul(u(:2, :5), transpose(wide))
    call check(holds(v, expected), "a transposed block into strided rows")
    call bitspmv_destroy(a)

    a = square_matrix()
    call bitspmv_multiply_dot(a, v(1, :4), v(3, :4), dot)
    expected(3, :4) = matmul(square, expected(1, :4))
    call check(holds(v, expected), "two rows of one array")
    call bitspmv_residual(a, u(1, :4), u(2, :4), v(4, :4), norm)
    expected(4, :4) = u(2, :4) - matmul(square, u(1, :4))
    call bitspmv_relax(a, u(1, :4), v(5, :4), u(2, :4), u(3, :4))
    expected(5, :4) = u(3, :4)*expected(4, :4) + u(1, :4)
    call bitspmv_diagonal(a, v(6, :4))
    expected(6, :4) = [(square(i, i), i=1, 4)]
    call check(holds(v, expected), "a residual, a sweep and a diagonal in rows")

    ! The distance between these is no multiple of a complex element's size.
    nodes = node(9, alpha)
    component => nodes%value
    call bitspmv_multiply(a, u(:4, 1), component)
    call check(are_equal(component, matmul(square, u(:4, 1))) .and. all(nodes%label == 9), &
               "a component of an array")
    call bitspmv_destroy(a)
  end subroutine
