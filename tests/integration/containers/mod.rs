//! Jobs with a `container`, on the real Apptainer and as a user who is not root.

mod environment;
mod files;
mod images;
mod messages;
mod nodes;
mod offline;
mod options;
mod python;
mod pyxis;
mod reference;
mod registry;
mod site;
mod stopping;
