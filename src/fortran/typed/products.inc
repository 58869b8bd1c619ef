! The products. Results are inout, since a failure leaves them as they were.

  subroutine typed_multiply(a, x, y, alpha, beta, op, stream, workspace, alpha_on_device, &
                            beta_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(:)
    ELEMENT, intent(inout), target :: y(:)
    ELEMENT, intent(in), optional, target :: alpha, beta
    integer(c_int), intent(in), optional :: op
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: alpha_on_device, beta_on_device
    type(bitspmv_status), intent(out), optional :: status
    call multiply(a, described(x), described(y), &
                  multiply_options(alpha, beta, op, stream, alpha_on_device, beta_on_device), &
                  workspace, status)
  end subroutine

  subroutine typed_multiply_dot(a, x, y, dot, alpha, beta, op, stream, workspace, &
                                alpha_on_device, beta_on_device, result_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(:)
    ELEMENT, intent(inout), target :: y(:), dot
    ELEMENT, intent(in), optional, target :: alpha, beta
    integer(c_int), intent(in), optional :: op
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: alpha_on_device, beta_on_device, result_on_device
    type(bitspmv_status), intent(out), optional :: status
    call multiply_dot(a, described(x), described(y), c_loc(dot), &
                      multiply_options(alpha, beta, op, stream, alpha_on_device, beta_on_device, &
                                       result_on_device), workspace, status)
  end subroutine

  subroutine typed_residual(a, x, b, r, norm, op, stream, workspace, result_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(:), b(:)
    ELEMENT, intent(inout), target :: r(:)
    real(kind(x)), intent(inout), target :: norm
    integer(c_int), intent(in), optional :: op
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: result_on_device
    type(bitspmv_status), intent(out), optional :: status
    call residual(a, described(x), described(b), described(r), c_loc(norm), &
                  multiply_options(op=op, stream=stream, result_on_device=result_on_device), &
                  workspace, status)
  end subroutine

  subroutine typed_multiply_many(a, x, y, alpha, beta, op, x_order, y_order, stream, workspace, &
                                 alpha_on_device, beta_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(:, :)
    ELEMENT, intent(inout), target :: y(:, :)
    ELEMENT, intent(in), optional, target :: alpha, beta
    integer(c_int), intent(in), optional :: op, x_order, y_order
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: alpha_on_device, beta_on_device
    type(bitspmv_status), intent(out), optional :: status
    call multiply_many(a, described(x), described(y), x_order, y_order, &
                       multiply_options(alpha, beta, op, stream, alpha_on_device, beta_on_device), &
                       workspace, status)
  end subroutine

  subroutine typed_relax(a, x, y, b, scale, alpha, beta, gamma, stream, workspace, &
                         alpha_on_device, beta_on_device, gamma_on_device, status)
    type(bitspmv_matrix), intent(in) :: a
    ELEMENT, intent(in), target :: x(:)
    ELEMENT, intent(inout), target :: y(:)
    ELEMENT, intent(in), optional, target :: b(:), scale(:), alpha, beta, gamma
    type(c_ptr), intent(in), optional :: stream
    type(bitspmv_workspace), intent(in), optional :: workspace
    logical, intent(in), optional :: alpha_on_device, beta_on_device, gamma_on_device
    type(bitspmv_status), intent(out), optional :: status
    type(section) :: given_b, given_scale

    if (present(b)) given_b = described(b)
    if (present(scale)) given_scale = described(scale)
    call relax(a, described(x), described(y), given_b, given_scale, alpha, beta, gamma, stream, &
               workspace, alpha_on_device, beta_on_device, gamma_on_device, status)
  end subroutine
