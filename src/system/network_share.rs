//! Telling whether a file is on another machine's disk.

use std::io;
use std::path::Path;

/// False also where the system does not say.
pub fn is_on_network_share(path: &Path) -> bool {
    is_remote(path).unwrap_or(false)
}

#[cfg(target_os = "linux")]
fn is_remote(path: &Path) -> io::Result<bool> {
    use std::os::unix::fs::MetadataExt;
    let (device, mounts) = (path.metadata()?.dev(), std::fs::read("/proc/self/mountinfo")?);
    let device = format!("{}:{}", rustix::fs::major(device), rustix::fs::minor(device));
    Ok(is_listed_as_remote(&device, &String::from_utf8_lossy(&mounts)))
}

/// A line of `mounts` has the device as its third word, and the kind of file system after a dash.
#[cfg(target_os = "linux")]
fn is_listed_as_remote(device: &str, mounts: &str) -> bool {
    const REMOTE: &str =
        "9p afs ceph cifs nfs nfs4 smb3 fuse.glusterfs fuse.gvfsd-fuse fuse.rclone fuse.sshfs";
    let mount = mounts.lines().find(|line| line.split(' ').nth(2) == Some(device));
    let kind = mount.and_then(|line| line.split_once(" - ")?.1.split(' ').next());
    REMOTE.split(' ').any(|remote| kind == Some(remote))
}

#[cfg(target_os = "macos")]
fn is_remote(path: &Path) -> io::Result<bool> {
    Ok(rustix::fs::statfs(path)?.f_flags & libc::MNT_LOCAL.cast_unsigned() == 0)
}

#[cfg(windows)]
fn is_remote(path: &Path) -> io::Result<bool> {
    use std::path::{Component, Prefix};
    // This also turns the letter of a mapped drive into the name of its share.
    let real = path.canonicalize()?;
    let Some(Component::Prefix(prefix)) = real.components().next() else { return Ok(false) };
    Ok(matches!(prefix.kind(), Prefix::VerbatimUNC(..)))
}

#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
fn is_remote(_: &Path) -> io::Result<bool> {
    Ok(false)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_told_by_its_kind_of_file_system() {
        let mounts = "\
            25 1 8:2 / / rw shared:1 - ext4 /dev/sda2 rw\n\
            31 25 0:51 / /home rw shared:7 master:2 - nfs4 school:/home rw\n\
            32 25 0:5 / /media/nfs\\040-\\040cifs rw - exfat /dev/sdb1 rw\n\
            33 25 0:52 / /mnt/art rw - fuse.sshfs ana@art: rw\n";
        let devices = ["8:2", "0:51", "0:5", "0:52", "9:9"];
        let found = devices.map(|device| is_listed_as_remote(device, mounts));
        assert_eq!(found, [false, true, false, true, false]);
    }
}
