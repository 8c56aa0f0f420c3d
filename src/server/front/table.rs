//! Connections side by side in memory, so that a sweep walks straight through them.

use slab::Slab;

use super::connection::Connection;

/// Never used twice, so a late reply cannot reach a stranger. A later connection has a greater one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId {
    /// From 1.
    pub number: u64,
    /// Its place in the table, which is used again once it has gone.
    pub slot: usize,
}

#[derive(Default)]
pub struct ConnectionTable {
    slots: Slab<(u64, Connection)>,
    last_number: u64,
}

impl ConnectionTable {
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    pub fn insert(&mut self, connection: Connection) -> ConnectionId {
        self.last_number += 1;
        ConnectionId {
            number: self.last_number,
            slot: self.slots.insert((self.last_number, connection)),
        }
    }

    pub fn remove(&mut self, id: ConnectionId) -> Option<Connection> {
        self.get(id)?;
        let (_, connection) = self.slots.remove(id.slot);
        // Sweeps visit empty slots too, so those at the end go whenever a crowd has halved.
        if self.len().is_power_of_two() && 4 * self.len() <= self.slots.capacity() {
            self.slots.shrink_to_fit();
        }
        Some(connection)
    }

    pub fn get(&self, id: ConnectionId) -> Option<&Connection> {
        self.slots.get(id.slot).filter(|(number, _)| *number == id.number).map(|(_, it)| it)
    }

    pub fn get_mut(&mut self, id: ConnectionId) -> Option<&mut Connection> {
        self.slots.get_mut(id.slot).filter(|(number, _)| *number == id.number).map(|(_, it)| it)
    }

    pub fn iter_from(
        &self,
        first_slot: usize,
    ) -> impl Iterator<Item = (ConnectionId, &Connection)> {
        (first_slot..self.slots.capacity()).filter_map(|slot| {
            self.slots.get(slot).map(|&(number, ref it)| (ConnectionId { number, slot }, it))
        })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (ConnectionId, &mut Connection)> {
        self.slots
            .iter_mut()
            .map(|(slot, &mut (number, ref mut it))| (ConnectionId { number, slot }, it))
    }
}
