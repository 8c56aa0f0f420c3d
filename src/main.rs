fn main() -> std::process::ExitCode {
    termplace::internal::main()
}
