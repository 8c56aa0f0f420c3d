//! Which of this machine's addresses the people in the room are likeliest to reach.

use std::net::{IpAddr, UdpSocket};
use std::path::Path;

/// One address, with what the system says of its interface.
#[derive(Clone, Copy)]
struct Interface {
    ip: IpAddr,
    is_running: bool,
    /// As a VPN's tunnel is.
    is_point_to_point: bool,
    /// As a container's bridge or a virtual machine's adapter is.
    is_virtual: bool,
    has_default_route: bool,
}

/// The addresses at which other machines may reach this one, the likeliest first.
pub fn lan_addresses() -> Vec<IpAddr> {
    let default_routes = DefaultRoutes::read();
    let describe = |found: if_addrs::Interface| Interface {
        ip: found.ip(),
        is_running: found.is_oper_up(),
        is_point_to_point: found.is_p2p(),
        is_virtual: is_virtual(&found),
        has_default_route: default_routes.include(&found),
    };
    rank(if_addrs::get_if_addrs().unwrap_or_default().into_iter().map(describe).collect())
}

/// The default route counts last, because a VPN often takes it. IPv6 addresses are too long to read
/// out, so they count only where there is nothing else.
fn rank(mut interfaces: Vec<Interface>) -> Vec<IpAddr> {
    let is_link_local = |ip| match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    };
    interfaces.retain(|it| it.is_running && !it.ip.is_loopback());
    let has_ipv4 = interfaces.iter().any(|it| it.ip.is_ipv4());
    interfaces.retain(|it| it.ip.is_ipv4() || !(has_ipv4 || is_link_local(it.ip)));
    interfaces.sort_by_key(|it| {
        (it.is_point_to_point, it.is_virtual, is_link_local(it.ip), !it.has_default_route)
    });
    interfaces.iter().map(|it| it.ip).collect()
}

/// Linux calls a second address of `eth0` by a label such as `eth0:1`.
fn device_name(interface: &if_addrs::Interface) -> &str {
    interface.name.split(':').next().unwrap_or_default()
}

/// Linux says which interfaces have hardware. Elsewhere, the hardware address has to tell.
fn is_virtual(interface: &if_addrs::Interface) -> bool {
    let folder = Path::new("/sys/class/net").join(device_name(interface));
    if folder.exists() {
        return !has_hardware(&folder);
    }
    interface.mac_addr.is_none_or(|mac| is_virtual_mac(&mac.octets()))
}

fn is_virtual_mac(mac: &[u8]) -> bool {
    /// Those of VirtualBox, VMware, Hyper-V, Parallels, and OpenVPN's adapter on Windows.
    const PREFIXES: [&[u8]; 5] = [
        &[0x0a, 0x00, 0x27],
        &[0x00, 0x50, 0x56],
        &[0x00, 0x15, 0x5d],
        &[0x00, 0x1c, 0x42],
        &[0x00, 0xff],
    ];
    PREFIXES.iter().any(|prefix| mac.starts_with(prefix))
}

/// A bridge, a bond or a VLAN has the hardware of the interfaces under it.
fn has_hardware(folder: &Path) -> bool {
    let mut entries = folder.read_dir().into_iter().flatten().flatten();
    entries.any(|entry| match entry.file_name().to_string_lossy() {
        name if name.starts_with("lower_") => has_hardware(&entry.path()),
        name => name == "device",
    })
}

enum DefaultRoutes {
    /// The text of Linux's routing table.
    Table(String),
    /// The address from which the system would send to a distant machine.
    Source(Option<IpAddr>),
}

impl DefaultRoutes {
    fn read() -> Self {
        // Connecting a UDP socket picks a route and sends nothing. The address is one for examples.
        let source = || {
            let socket = UdpSocket::bind("0.0.0.0:0").ok()?;
            socket.connect("203.0.113.1:9").ok()?;
            Some(socket.local_addr().ok()?.ip())
        };
        std::fs::read_to_string("/proc/net/route")
            .map_or_else(|_| Self::Source(source()), Self::Table)
    }

    fn include(&self, interface: &if_addrs::Interface) -> bool {
        match self {
            Self::Table(table) => table.lines().any(|row| {
                // The first column is the interface, and the eighth the destination's mask.
                let columns = Vec::from_iter(row.split_whitespace());
                columns.first() == Some(&device_name(interface))
                    && columns.get(7) == Some(&"00000000")
            }),
            Self::Source(source) => *source == Some(interface.ip()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interface(description: &str) -> Interface {
        Interface {
            ip: description.split(' ').next().unwrap().parse().unwrap(),
            is_running: !description.contains("down"),
            is_point_to_point: description.contains("tunnel"),
            is_virtual: description.contains("virtual"),
            has_default_route: description.contains("default"),
        }
    }

    #[test]
    fn openvpns_adapter_is_no_hardware() {
        assert!(is_virtual_mac(&[0x00, 0xff, 0x11, 0xa1, 0x11, 0xc7]));
        assert!(!is_virtual_mac(&[0x00, 0x1b, 0x21, 0xa1, 0x11, 0xc7]));
    }

    #[test]
    fn the_rooms_network_comes_first() {
        let cases = [
            ("127.0.0.1, ::1, 10.0.0.1 down default, fe80::1", ""),
            ("10.8.0.2 tunnel virtual default, 192.168.1.9", "192.168.1.9 10.8.0.2"),
            ("10.8.0.2 virtual default, 192.168.1.9", "192.168.1.9 10.8.0.2"),
            ("192.168.56.1 virtual, 10.0.0.9 default", "10.0.0.9 192.168.56.1"),
            ("172.17.0.1 virtual, 10.0.0.9 virtual default", "10.0.0.9 172.17.0.1"),
            ("10.8.0.2 tunnel default, 10.0.0.9 virtual", "10.0.0.9 10.8.0.2"),
            ("10.0.1.9, 10.0.0.9 default, 10.0.2.9", "10.0.0.9 10.0.1.9 10.0.2.9"),
            ("10.8.0.2 tunnel, 169.254.3.4, 10.0.0.9", "10.0.0.9 169.254.3.4 10.8.0.2"),
            ("10.8.0.2 tunnel", "10.8.0.2"),
            ("fd00::9 default, 10.0.0.9", "10.0.0.9"),
            ("fe80::9, fd00::9, 10.0.0.9 down, 127.0.0.1", "fd00::9"),
        ];
        for (machine, expected) in cases {
            let ranked = rank(machine.split(", ").map(interface).collect());
            let ranked = Vec::from_iter(ranked.iter().map(IpAddr::to_string));
            assert_eq!(ranked.join(" "), expected, "{machine}");
        }
    }
}
