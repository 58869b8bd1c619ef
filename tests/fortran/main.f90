program main
  use harness
  use handles_test
  use refusal_test
  use typed_test
  implicit none
  character(len=8) :: argument

  call get_command_argument(1, argument)
  if (argument == "stop") call fail_without_status()
  if (argument == "gpu") call choose_gpu()
  call run_typed_tests()
  call run_handle_tests()
  call run_refusal_tests()
  call finish()
contains
  subroutine fail_without_status()
    type(bitspmv_matrix) :: a
    real(c_double) :: y(1)
    call bitspmv_multiply(a, [1.0_c_double], y)
    print "(a)", "the program went on"
  end subroutine
end program
