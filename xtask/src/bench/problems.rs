//! The inputs, in memory and as files.

use std::fs;
use std::path::{Path, PathBuf};

use qsd_features::Features;
use qsd_graph::{Graph, LabelledGraph, Labels, Planted, Regime, mix, stream};
use qsd_io::{Cell, Files, Names, Records};
use qsd_sim::{Generator, Reveal};
use rand::seq::SliceRandom;

/// A graph whose nodes and edges are in random order, so that neither helps a cache.
pub struct Input {
    pub name: String,
    pub folder: PathBuf,
    pub graph: Graph,
    pub truth: Labels,
    pub known: Labels,
}

/// Block models in which a node has five neighbours in its class for each one outside.
pub fn block_models(nodes: usize, degree: f64, classes: usize) -> Generator {
    let sixth = degree * classes as f64 / 6.0;
    let planted =
        Planted { nodes, a: 5.0 * sixth, b: sixth / (classes - 1) as f64, regime: Regime::Bounded };
    Generator { planted, shares: vec![1.0; classes], giant: true, ..Generator::default() }
}

/// The first draw of such a model.
pub fn block_model(nodes: usize, degree: f64, classes: usize) -> anyhow::Result<LabelledGraph> {
    let (sample, _) = block_models(nodes, degree, classes).sample(0)?;
    Ok(sample)
}

/// A square lattice, with a class for each quarter.
pub fn grid(side: u32) -> anyhow::Result<LabelledGraph> {
    let nodes = 0..side * side;
    let across = nodes.clone().filter(|node| node % side > 0).map(|node| (node - 1, node));
    let down = (side..nodes.end).map(|node| (node - side, node));
    let quarter = |node| Some((node / side * 2 / side * 2 + node % side * 2 / side) as usize);
    let graph = Graph::from_edges(nodes.len(), across.chain(down))?;
    Ok(LabelledGraph { graph, truth: Labels::new(nodes.map(quarter))? })
}

/// The same graph with weights from 1 to 10.
pub fn weighted(LabelledGraph { graph, truth }: LabelledGraph) -> anyhow::Result<LabelledGraph> {
    let weight =
        |u: usize, v: usize| 1.0 + (mix((u * graph.node_count() + v) as u64) % 900) as f64 / 100.0;
    let edges = graph.edges().map(|(u, v, _)| (u as u32, v as u32, weight(u, v)));
    Ok(LabelledGraph { graph: Graph::from_weighted_edges(graph.node_count(), edges)?, truth })
}

pub fn save<const N: usize>(
    path: PathBuf,
    values: impl Iterator<Item = [u8; N]>,
) -> std::io::Result<()> {
    fs::write(path, values.collect::<Vec<_>>().as_flattened())
}

impl Input {
    pub fn new(
        name: &str,
        sample: LabelledGraph,
        reveal: Reveal,
        within: &Path,
    ) -> anyhow::Result<Self> {
        let mut rng = stream(0, 1);
        let nodes = sample.graph.node_count();
        let mut order: Vec<u32> = (0..nodes as u32).collect();
        order.shuffle(&mut rng);
        let mut truth = Labels::unknown(nodes, sample.truth.class_count());
        for (node, class) in sample.truth.iter() {
            truth.set(order[node] as usize, Some(class));
        }
        let edges = sample.graph.edges().map(|(u, v, weight)| (order[u], order[v], weight));
        let graph = match sample.graph.weights() {
            Some(_) => Graph::from_weighted_edges(nodes, edges)?,
            None => Graph::from_edges(nodes, edges.map(|(u, v, _)| (u, v)))?,
        };
        let known = reveal.sample(&truth, &mut rng);
        let folder = within.join("problem");
        fs::create_dir_all(&folder)?;
        let problem = Self { name: name.into(), folder, graph, truth, known };
        let names = Names::numbered(nodes);
        let classes = Names::numbered(problem.truth.class_count());
        problem.save_edges("edges.csv", &names)?;
        problem.save_table("known.csv", &Records::labels(&problem.known, &names, &classes))?;
        for (file, labels) in [("known", &problem.known), ("truth", &problem.truth)] {
            let classes = (0..nodes).map(|node| labels.get(node).map_or(-1, |class| class as i32));
            save(problem.folder.join(file), classes.map(i32::to_le_bytes))?;
        }
        Ok(problem)
    }

    fn save_table(&self, file: &str, records: &Records) -> anyhow::Result<()> {
        Ok(Files::default().table(Some(&self.folder.join(file)), None)?.write(records)?.commit()?)
    }

    pub fn save_edges(&self, file: &str, names: &Names) -> anyhow::Result<()> {
        let mut edges: Vec<_> =
            self.graph.edges().map(|(u, v, w)| (u as u32, v as u32, w)).collect();
        edges.shuffle(&mut stream(0, 2));
        let header = &["source", "target", "weight"][..2 + usize::from(self.graph.is_weighted())];
        let records = Records::new(header.iter().copied(), edges.len(), |index, cells| {
            let (u, v, weight) = edges[index];
            let row = [
                Cell::Text(names.get(u as usize)),
                Cell::Text(names.get(v as usize)),
                Cell::Number(weight),
            ];
            cells.extend(&row[..header.len()]);
        });
        self.save_table(file, &records)
    }

    /// The arrays of a SciPy matrix.
    pub fn save_matrix(&self) -> std::io::Result<()> {
        let graph = &self.graph;
        let file = |name| self.folder.join(name);
        save(file("offsets"), graph.offsets().iter().map(|&offset| (offset as i32).to_le_bytes()))?;
        save(file("targets"), graph.targets().iter().map(|target| target.to_le_bytes()))?;
        let weight = |arc: usize| graph.weights().map_or(1.0, |all| all[arc]);
        save(file("weights"), (0..graph.targets().len()).map(|arc| weight(arc).to_le_bytes()))
    }
}

/// Rows around ten centres, which are also saved.
pub fn features(rows: usize, columns: usize, folder: &Path) -> anyhow::Result<Features> {
    let uniform = |key: usize| (mix(key as u64 + 1) >> 11) as f64 / (1u64 << 53) as f64;
    let value = |index: usize| {
        let centre = uniform(usize::MAX / 2 + index / columns % 10 * columns + index % columns);
        centre + (0..3).map(|draw| uniform(3 * index + draw)).sum::<f64>()
    };
    let values: Vec<f64> = (0..rows * columns).map(value).collect();
    save(folder.join("features"), values.iter().map(|value| value.to_le_bytes()))?;
    Ok(Features::new(values, columns)?)
}
