//! The medians, as a table and as JSON.

use std::process::Command;

use clap::ValueEnum;
use serde_json::{Value, json};

use crate::Result;
use crate::server::Target;
use crate::workload::{Figures, Shape};

/// With the load generator this busy, the figures are as much its own as the target's.
const LIMITING_LOAD_PERCENT: f64 = 90.0;

pub struct Row {
    pub shape: Shape,
    pub target: Target,
    pub skipped: Option<&'static str>,
    pub runs: Vec<Figures>,
}

impl Row {
    pub fn new(shape: Shape, target: Target) -> Self {
        let skipped = target.peer_program().and_then(|program| {
            let is_missing = Command::new(program).arg("--version").output().is_err();
            shape.workload.reason_to_skip(target).or(is_missing.then_some("not installed"))
        });
        Self { shape, target, skipped, runs: Vec::new() }
    }

    /// A peer that cannot keep up is left out from then on.
    pub fn add(&mut self, run: Option<Figures>) -> Result<()> {
        let why = "some watchers never got all the pixels";
        match run {
            Some(figures) => self.runs.push(figures),
            None if self.target.peer_program().is_none() => return Err(why.into()),
            None => (self.skipped, self.runs) = (Some(why), Vec::new()),
        }
        Ok(())
    }

    pub fn to_json(&self) -> Value {
        let mut line = json!({ "workload": name(&self.shape.workload), "target": name(&self.target), "watchers": self.shape.watchers });
        self.medians()
            .into_iter()
            .for_each(|(key, value)| line[key] = json!((value * 1000.0).round() / 1000.0));
        if self.skipped.is_none() {
            line["load_is_limit"] = json!(self.is_load_the_limit());
        }
        self.skipped.inspect(|why| line["skipped"] = json!(why));
        line
    }

    fn is_load_the_limit(&self) -> bool {
        self.medians().get("load_cpu_percent").is_some_and(|&busy| busy >= LIMITING_LOAD_PERCENT)
    }

    fn medians(&self) -> Figures {
        let keys = self.runs.iter().take(1).flat_map(Figures::keys);
        let values = |key| self.runs.iter().filter_map(|run| run.get(key).copied()).collect();
        keys.map(|&key| (key, median(values(key)))).collect()
    }
}

/// The rows are one workload's.
pub fn print_table(rows: &[Row]) {
    let Some(Row { shape, .. }) = rows.first() else { return };
    let keys = Vec::from_iter(Figures::from_iter(rows.iter().flat_map(Row::medians)).into_keys());
    println!(
        "{}, {} watchers\n  {:14}{}",
        name(&shape.workload),
        shape.watchers,
        "",
        keys.join("  ")
    );
    for row in rows {
        let medians = row.medians();
        let cell = |key: &&str| {
            let text = medians
                .get(key)
                .map(|&value| format!("{value:.*}", if value < 100.0 { 2 } else { 0 }));
            format!("{:>1$}", text.unwrap_or_default(), key.len())
        };
        let cells = row.skipped.map_or_else(
            || Vec::from_iter(keys.iter().map(cell)).join("  "),
            |why| format!("skipped: {why}"),
        );
        let remark =
            if row.is_load_the_limit() { "  (the load generator is the limit)" } else { "" };
        println!("  {:14}{cells}{remark}", name(&row.target));
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn name(value: &impl ValueEnum) -> String {
    value.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default()
}
