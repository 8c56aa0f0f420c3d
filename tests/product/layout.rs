//! The directions of the imports between the top folders of src/, as docs/reference/architecture.md has them.

use std::fs;
use std::path::Path;

/// Each folder, and those that it may use besides `model` and `error`. Each comes after all that it uses.
const LAYERS: [(&str, &str); 15] = [
    ("model", ""),
    ("system", ""),
    ("wire", ""),
    ("tls", ""),
    ("rules", ""),
    ("quiz", ""),
    ("formats", "quiz"),
    ("store", "rules system"),
    ("documents", "formats store"),
    ("server/front", "wire server::front"),
    ("server", "documents quiz rules store system tls wire"),
    ("client", "quiz secrets system tls wire"),
    ("tui", "client formats quiz store system"),
    ("gateway", "client formats quiz server system tui wire"),
    ("cli", "client documents formats gateway quiz secrets server store system tls tui"),
];

/// Each file with its source, up to its tests.
fn sources(folder: &Path) -> Vec<(String, String)> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let is_test =
        |name: &str| ["tests", "generated", "conversations"].iter().any(|it| name.contains(it));
    let read = |path: std::path::PathBuf| match fs::read_to_string(&path) {
        Ok(text) => vec![(path.display().to_string(), before_tests(&text))],
        Err(_) => sources(&path),
    };
    paths
        .filter(|path| !is_test(&path.file_name().unwrap().to_string_lossy()))
        .flat_map(read)
        .collect()
}

fn before_tests(text: &str) -> String {
    let is_test_item = |pair: &[&str]| pair[0] == "#[cfg(test)]" && pair[1].ends_with('{');
    let lines = Vec::from_iter(text.lines());
    let end = lines.windows(2).position(is_test_item).unwrap_or(lines.len());
    String::from_iter(lines[..end].iter().copied().filter(|line| !line.trim().starts_with("//")))
}

#[test]
fn imports_go_one_way() {
    for (folder, allowed) in LAYERS {
        let own = if folder == "model" { vec![folder] } else { vec![folder, "model", "error"] };
        let allowed = Vec::from_iter(allowed.split_whitespace().chain(own));
        for (file, text) in sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder))
        {
            for path in text.split("crate::").skip(1) {
                let group = path.strip_prefix('{').and_then(|group| group.split('}').next());
                for used in group.map_or(vec![path], |group| group.split(", ").collect()) {
                    assert!(
                        allowed.iter().any(|it| used.starts_with(it)),
                        "{file} uses {used:.40}"
                    );
                }
            }
        }
    }
}
