//! What an instructor does to a spec.

mod audit;
pub mod bundle;
mod draft;
mod edit;
mod fill;
mod generate;
mod new;
mod outcomes;
mod play;
mod record;

pub use audit::{Audit, Survivor, audit};
pub use draft::Draft;
pub use new::new_spec;
pub use play::{Terminal, play};
pub use record::{Finding, Overwrite, record};
