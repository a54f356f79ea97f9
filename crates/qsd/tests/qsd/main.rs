//! The estimators against independent oracles, and the contract that they all share.

mod auto;
mod beliefs;
mod cases;
mod contract;
mod dense;
mod features;
mod hard_graphs;
mod linear;
mod many_classes;
mod model;
mod picked;
mod reference;
mod teleport;
