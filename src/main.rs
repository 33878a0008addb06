fn main() -> std::process::ExitCode {
    switchback::__main()
}
