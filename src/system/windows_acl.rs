//! Creating files and folders that one Windows account alone can open.

use std::ffi::{CStr, CString};
use std::fs::File;
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;

use windows_sys::Win32::Foundation::{GENERIC_WRITE, INVALID_HANDLE_VALUE, LocalFree};
use windows_sys::Win32::Security::Authorization::{
    ConvertSidToStringSidA, ConvertStringSecurityDescriptorToSecurityDescriptorA, SDDL_REVISION_1,
};
use windows_sys::Win32::Security::{
    GetTokenInformation, SECURITY_ATTRIBUTES, TOKEN_QUERY, TOKEN_USER, TokenUser,
};
use windows_sys::Win32::Storage::FileSystem::{
    CREATE_NEW, CreateDirectoryW, CreateFileW, FILE_ATTRIBUTE_NORMAL, FILE_SHARE_NONE,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::BOOL;

/// An access list that gives everything to this process's user, and inherits nothing.
pub struct OwnerOnly(SECURITY_ATTRIBUTES);

impl OwnerOnly {
    pub fn new() -> io::Result<Self> {
        // The user is named, because the owner of an elevated process's files is a group.
        // P refuses inherited entries, OICI passes this one on, and FA is full access.
        let text = CString::new(format!("D:P(A;OICI;FA;;;{})", user_sid()?))?;
        let mut descriptor = null_mut();
        // SAFETY: the text ends in a zero, and the size is optional.
        check(unsafe {
            ConvertStringSecurityDescriptorToSecurityDescriptorA(
                text.as_ptr().cast(),
                SDDL_REVISION_1,
                &raw mut descriptor,
                null_mut(),
            )
        })?;
        Ok(Self(SECURITY_ATTRIBUTES {
            nLength: size_of::<SECURITY_ATTRIBUTES>() as u32,
            lpSecurityDescriptor: descriptor,
            bInheritHandle: 0,
        }))
    }

    /// Makes the absolute `folder`, and those of its parents that are missing.
    pub fn create_folders(&self, folder: &Path) -> io::Result<()> {
        if folder.is_dir() {
            return Ok(());
        }
        if let Some(parent) = folder.parent() {
            self.create_folders(parent)?;
        }
        // SAFETY: the name ends in a zero, and the attributes live as long as `self`.
        match check(unsafe { CreateDirectoryW(wide(folder).as_ptr(), &self.0) }) {
            // Another process has just made it.
            Err(_) if folder.is_dir() => Ok(()),
            created => created,
        }
    }

    pub fn create_file(&self, path: &Path) -> io::Result<File> {
        // SAFETY: the name ends in a zero, and a valid handle that the call gives is ours alone.
        unsafe {
            let handle = CreateFileW(
                wide(path).as_ptr(),
                GENERIC_WRITE,
                FILE_SHARE_NONE,
                &self.0,
                CREATE_NEW,
                FILE_ATTRIBUTE_NORMAL,
                null_mut(),
            );
            if handle == INVALID_HANDLE_VALUE {
                return Err(io::Error::last_os_error());
            }
            Ok(File::from_raw_handle(handle))
        }
    }
}

impl Drop for OwnerOnly {
    fn drop(&mut self) {
        // SAFETY: the system allocated the descriptor for us, and nothing else frees it.
        unsafe { LocalFree(self.0.lpSecurityDescriptor) };
    }
}

/// The security identifier of this process's user, as text.
fn user_sid() -> io::Result<String> {
    // Room for a `TOKEN_USER` and the longest identifier, which is 68 bytes, suitably aligned.
    let mut buffer = [0_u64; 16];
    let (mut token, mut length, mut text) = (null_mut(), 0, null_mut());
    // SAFETY: each call is given places of the right size to fill, which are read only after it has
    // succeeded. The handle and the text are ours to release.
    unsafe {
        check(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &raw mut token))?;
        let token = OwnedHandle::from_raw_handle(token);
        let (size, user) = (size_of_val(&buffer) as u32, buffer.as_mut_ptr().cast::<TOKEN_USER>());
        check(GetTokenInformation(
            token.as_raw_handle(),
            TokenUser,
            user.cast(),
            size,
            &raw mut length,
        ))?;
        check(ConvertSidToStringSidA((*user).User.Sid, &raw mut text))?;
        let sid = CStr::from_ptr(text.cast()).to_string_lossy().into_owned();
        LocalFree(text.cast());
        Ok(sid)
    }
}

fn check(succeeded: BOOL) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// A path as the system's functions take it.
fn wide(path: &Path) -> Vec<u16> {
    path.as_os_str().encode_wide().chain([0]).collect()
}
