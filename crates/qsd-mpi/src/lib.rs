//! qsd's [`Communicator`] over MPI. This is the only code that calls MPI, and one thread at a time
//! does.
#![cfg(feature = "mpi")]

use std::time::{Duration, Instant};

use mpi::environment::Universe;
use mpi::request::{Request, Scope, scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{
    Communicator as _, CommunicatorCollectives, Destination, MatchedReceiveVec, Root, Source,
};
use qsd_solver::Communicator;

/// MPI counts in 32 bits.
const MOST_BYTES: usize = 1 << 30;

/// A rank that has waited this long sleeps between looks, for this long each time.
const EAGER_WAIT: Duration = Duration::from_millis(200);
const NAP: Duration = Duration::from_micros(100);

/// All ranks of the job.
pub struct World {
    /// Dropping it ends MPI.
    _universe: Universe,
    rank: usize,
    size: usize,
    local: usize,
}

impl std::fmt::Debug for World {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "rank {} of {}", self.rank, self.size)
    }
}

fn world() -> SimpleCommunicator {
    SimpleCommunicator::world()
}

impl World {
    /// Starts MPI, unless it has been started before. From then on a panic aborts the process.
    pub fn join() -> Option<Self> {
        let (universe, _) = mpi::initialize_with_threading(mpi::Threading::Serialized)?;
        // Unwinding would wait for the other ranks, while a death makes the launcher end them.
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
            std::process::abort();
        }));
        let rank = world().rank();
        let size = world().size();
        let local = world().split_shared(rank).size() as usize;
        Some(Self { _universe: universe, rank: rank as usize, size: size as usize, local })
    }

    /// How many ranks share this machine.
    pub fn ranks_on_this_machine(&self) -> usize {
        self.local
    }
}

/// MPI's own wait spins, and takes the core from a rank that shares it.
fn wait<'a, D: ?Sized, S: Scope<'a>>(mut request: Request<'a, D, S>) {
    let start = Instant::now();
    while let Err(pending) = request.test() {
        request = pending;
        if start.elapsed() > EAGER_WAIT {
            std::thread::sleep(NAP)
        } else {
            std::thread::yield_now()
        }
    }
}

impl Communicator for World {
    fn rank(&self) -> usize {
        self.rank
    }

    fn size(&self) -> usize {
        self.size
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) {
        let world = world();
        for piece in bytes.chunks_mut(MOST_BYTES) {
            scope(|scope| {
                wait(world.process_at_rank(root as i32).immediate_broadcast_into(scope, piece))
            });
        }
    }

    fn all_gather_bytes(&self, own: &[u8], all: &mut [u8]) {
        scope(|scope| wait(world().immediate_all_gather_into(scope, own, all)));
    }

    fn shift(&self, distance: usize, own: &[u8], received: &mut [u8]) {
        let world = world();
        let [to, from] = [distance, self.size - distance]
            .map(|steps| world.process_at_rank(((self.rank + steps) % self.size) as i32));
        scope(|scope| {
            let sending = to.immediate_send(scope, own);
            wait(from.immediate_receive_into(scope, received));
            wait(sending);
        });
    }

    fn send(&self, to: usize, message: &[f64]) {
        scope(|scope| wait(world().process_at_rank(to as i32).immediate_send(scope, message)));
    }

    fn try_receive(&self) -> Option<Vec<f64>> {
        let (message, _status) =
            world().any_process().immediate_matched_probe()?.matched_receive_vec();
        Some(message)
    }
}
