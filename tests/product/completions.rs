//! `termplace completions`

use crate::support::{Home, Ran};

#[test]
fn each_shell_gets_a_script_and_an_unknown_one_gets_the_list() {
    let home = Home::new();
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = home.run(&format!("completions {shell}")).ok().stdout;
        assert!(script.contains("timelapse") && script.contains("ssh-port"), "{shell}");
    }
    home.run("completions tcsh").fails(2, "bash, elvish, fish, powershell, zsh");
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let home = Home::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = home.command("completions bash");
    command.stdout(writer);
    assert_eq!(Ran::of(command).ok().stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_commands_flags_and_values() {
    let home = Home::new();
    std::fs::write(home.path("script"), home.run("completions bash").ok().stdout).unwrap();
    let press_tab = r#"source ./script; COMP_WORDS=(termplace "$@"); COMP_CWORD=$#
        _termplace termplace "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    for (typed, completed) in
        [("time", "timelapse"), ("quiz host --bo", "--bots"), ("join --color-depth t", "truecolor")]
    {
        let arguments = ["-c", press_tab, "bash"].into_iter().chain(typed.split(' '));
        assert_eq!(Ran::of(home.program("bash", arguments)).ok().stdout.trim(), completed);
    }
}
