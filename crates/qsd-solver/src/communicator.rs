use bytemuck::{Pod, cast_slice, cast_slice_mut};

/// Processes that work together, as in MPI. Each is a *rank*.
///
/// `broadcast`, `all_gather_bytes` and `shift` are collective: all ranks must call them, in the same order.
pub trait Communicator: Send + Sync + std::fmt::Debug {
    /// This process's number, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn size(&self) -> usize;

    /// Overwrites everyone's `bytes` with those of `root`.
    fn broadcast(&self, root: usize, bytes: &mut [u8]);

    /// Fills `all` with everyone's `own`, which are equally long, in order of rank.
    fn all_gather_bytes(&self, own: &[u8], all: &mut [u8]);

    /// Sends `own` to the rank that is `distance` further round the ring, and fills `received` from the one
    /// as far back. Each is under 1 GB.
    fn shift(&self, distance: usize, own: &[u8], received: &mut [u8]);

    /// Sends a message to one rank.
    fn send(&self, to: usize, message: &[f64]);

    /// A message that has arrived, if any.
    fn try_receive(&self) -> Option<Vec<f64>>;
}

impl dyn Communicator + '_ {
    /// Everyone's `own`, which are equally long, end to end.
    pub fn all_gather<T: Pod>(&self, own: &[T]) -> Vec<T> {
        let mut all = vec![T::zeroed(); own.len() * self.size()];
        self.all_gather_bytes(cast_slice(own), cast_slice_mut(&mut all));
        all
    }

    /// Gives each rank its one of the `parcels`. Returns those for this rank, end to end.
    pub fn exchange<T: Pod>(&self, parcels: &[Vec<T>]) -> Vec<T> {
        let (rank, size) = (self.rank(), self.size());
        let mut all = parcels[rank].clone();
        for distance in 1..size {
            let parcel = &parcels[(rank + distance) % size];
            let mut length = [0];
            self.shift(
                distance,
                cast_slice(&[parcel.len()]),
                cast_slice_mut::<usize, _>(&mut length),
            );
            let start = all.len();
            all.resize(start + length[0], T::zeroed());
            self.shift(distance, cast_slice(parcel), cast_slice_mut(&mut all[start..]));
        }
        all
    }

    /// Everyone's `own`, of any lengths, end to end.
    pub fn all_gather_uneven<T: Pod>(&self, own: &[T]) -> Vec<T> {
        let mut all = Vec::new();
        for (root, length) in self.all_gather(&[own.len()]).into_iter().enumerate() {
            if length == 0 {
                continue;
            }
            let start = all.len();
            all.resize(start + length, T::zeroed());
            if root == self.rank() {
                all[start..].copy_from_slice(own);
            }
            self.broadcast(root, cast_slice_mut(&mut all[start..]));
        }
        all
    }
}
