! Each product against matmul.

  subroutine test_multiply()
    type(bitspmv_matrix) :: a
    type(bitspmv_workspace) :: workspace
    ELEMENT :: u(5), v(4), expected(4)
    ELEMENT, pointer :: x(:), y(:)

    a = wide_matrix()
    call bitspmv_workspace_create(a, workspace)
    u = numbers(5, 7)
    v = numbers(4, 11)
    x => placed(u)
    y => placed(v)
    call bitspmv_multiply(a, x, y, alpha, beta, stream=c_null_ptr, workspace=workspace)
    expected = alpha*matmul(wide, u) + beta*v
    call check(holds(y, expected), "alpha and beta")
    call bitspmv_multiply(a, y, x, op=BITSPMV_OP_TRANSPOSE)
    call check(holds(x, matmul(expected, wide)), "the transpose")
    call bitspmv_multiply(a, y, x, op=BITSPMV_OP_ADJOINT)
    call check(holds(x, matmul(expected, CONJUGATE(wide))), "the adjoint")
    call bitspmv_workspace_destroy(workspace)
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_fused_products()
    type(bitspmv_matrix) :: a
    ELEMENT :: u(4), v(4), w(4), d(4), expected(4), dot
    ELEMENT, pointer :: x(:), y(:), b(:), scale(:)
    real(wp) :: norm

    a = square_matrix()
    u = numbers(4, 7)
    v = numbers(4, 11)
    w = numbers(4, 13)
    d = numbers(4, 17)
    x => placed(u)
    b => placed(w)
    scale => placed(d)

    y => placed(v)
    call bitspmv_multiply_dot(a, x, y, dot, alpha, beta, BITSPMV_OP_TRANSPOSE)
    expected = alpha*matmul(u, square) + beta*v
    call check(holds(y, expected), "multiply_dot's y")
    call check(are_equal([dot], [dot_product(u, expected)]), "the dot")

    call bitspmv_residual(a, x, b, y, norm, op=BITSPMV_OP_TRANSPOSE)
    expected = w - matmul(u, square)
    call check(holds(y, expected), "the residual")
    call check(abs(norm - norm2(abs(expected))) <= 8*epsilon(norm)*norm, "the norm")

    call bitspmv_relax(a, x, y)
    call check(holds(y, u - matmul(square, u)), "relax with its defaults")
    y => placed(v)
    call bitspmv_relax(a, x, y, b, scale, alpha, beta, gamma)
    call check(holds(y, alpha*d*(w - matmul(square, u)) + beta*v + gamma*u), "relax with all parts")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_scalars_on_device()
    type(bitspmv_matrix) :: a
    ELEMENT :: u(4), v(4), expected(4)
    ELEMENT, pointer :: x(:), y(:), b(:), scalars(:)
    real(wp), pointer :: norm(:)
    real(wp) :: host_norm(1)

    a = square_matrix()
    u = numbers(4, 7)
    v = numbers(4, 11)
    x => placed(u)
    scalars => placed([alpha, beta, gamma])

    y => placed(v)
    call bitspmv_multiply(a, x, y, scalars(1), beta, alpha_on_device=.true.)
    expected = alpha*matmul(square, u) + beta*v
    call check(holds(y, expected), "alpha on the device")
    y => placed(v)
    call bitspmv_relax(a, x, y, alpha=alpha, beta=scalars(2), gamma=scalars(3), &
                       beta_on_device=.true., gamma_on_device=.true.)
    call check(holds(y, -alpha*matmul(square, u) + beta*v + gamma*u), "gamma on the device")
    y => placed(v)
    call bitspmv_multiply_dot(a, x, y, scalars(3), alpha, scalars(2), beta_on_device=.true., &
                              result_on_device=.true.)
    call check(holds(scalars, [alpha, beta, dot_product(u, expected)]), "the dot on the device")

    call c_f_pointer(device_memory(storage_size(norm)/8), norm, [1])
    b => placed(matmul(square, u) + [0, 3, 0, 4])
    call bitspmv_residual(a, x, b, y, norm(1), result_on_device=.true.)
    if (is_on_gpu()) then
      call bitspmv_gpu_copy(host_norm, norm)
    else
      host_norm = norm
    end if
    call check(abs(host_norm(1) - 5) <= 40*epsilon(norm), "the norm on the device")
    call bitspmv_destroy(a)
  end subroutine

  ! The blocks lie within larger arrays, whose other elements must stay as they are.
  subroutine test_many()
    type(bitspmv_matrix) :: a
    ELEMENT :: u(7, 6), v(6, 8), expected(6, 8)
    ELEMENT, pointer :: x(:, :), y(:, :)

    a = wide_matrix()
    call bitspmv_prepare_vectors(a, 3)
    u = reshape(numbers(size(u), 7), shape(u))
    v = reshape(numbers(size(v), 11), shape(v))
    x => placed(u)
    y => placed(v)
    expected = v

    call bitspmv_multiply_many(a, x(2:6, ::2), y(3:6, 2:4), alpha, beta)
    expected(3:6, 2:4) = alpha*matmul(wide, u(2:6, ::2)) + beta*v(3:6, 2:4)
    call check(holds(y, expected), "vectors in columns, with leading dimensions")
    call bitspmv_multiply_many(a, x(2:4, :5), y(:4, 6:8), x_order=BITSPMV_ORDER_ROW_MAJOR)
    expected(:4, 6:8) = matmul(wide, transpose(u(2:4, :5)))
    call check(holds(y, expected), "x by rows")
    call bitspmv_multiply_many(a, x(:4, :2), y(5:6, 4:8), op=BITSPMV_OP_TRANSPOSE, &
                               y_order=BITSPMV_ORDER_ROW_MAJOR)
    expected(5:6, 4:8) = matmul(transpose(u(:4, :2)), wide)
    call check(holds(y, expected), "y by rows, of the transpose")
    call bitspmv_multiply_many(a, x(7:7, :5), y(:4, 1:1), x_order=BITSPMV_ORDER_ROW_MAJOR)
    expected(:4, 1) = matmul(wide, u(7, :5))
    call check(holds(y, expected), "one vector in a row")
    call bitspmv_multiply_many(a, x(:5, 1:0), y(:4, 1:0))
    call check(holds(y, expected), "no vectors")
    call bitspmv_destroy(a)
  end subroutine

  subroutine test_empty_arrays()
    type(bitspmv_matrix) :: a
    integer :: no_indices(0)
    ELEMENT :: nothing(0)
    ELEMENT, pointer :: y(:)
    integer, allocatable :: ia(:), ja(:)
    ELEMENT, allocatable :: stored(:)

    call bitspmv_create(a, BITSPMV_CSR, 2, 0, [1, 1, 1], no_indices, nothing, &
                        bitspmv_build_options(device=device))
    y => placed([alpha, gamma])
    call bitspmv_multiply(a, nothing, y, beta=beta)
    call check(holds(y, beta*[alpha, gamma]), "a matrix without columns")
    call bitspmv_to_csr(a, ia, ja, stored)
    call check(all(ia == [1, 1, 1]) .and. size(ja) + size(stored) == 0, "an export of no entries")
    call bitspmv_destroy(a)
  end subroutine
