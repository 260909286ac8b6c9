//! Random formulas agree with an evaluator that shares no code with the parser.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::*;

const INPUTS: [&str; 3] = ["a", "b", "c"];
const OUTPUTS: usize = 13;
/// From the loosest to the tightest, as in C.
const LEVELS: [&[&str]; 6] = [&["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["+", "-"], &["*", "/", "%"]];
const CALLS: [(&str, usize); 12] = [
    ("if", 3),
    ("min", 2),
    ("max", 3),
    ("abs", 1),
    ("clamp", 3),
    ("floor", 1),
    ("sqrt", 1),
    ("exp", 1),
    ("log", 1),
    ("pow", 2),
    ("sin", 1),
    ("cos", 1),
];
const UNTOUCHED: f64 = 12345.0;

#[derive(Clone, Debug)]
enum Tree {
    Number(f64),
    Input(usize),
    Prefix(&'static str, Box<Tree>),
    Infix(usize, &'static str, Box<[Tree; 2]>),
    Call(&'static str, Vec<Tree>),
}

fn trees() -> impl Strategy<Value = Tree> {
    let leaf = prop_oneof![1 => (0..24).prop_map(|n| Tree::Number(f64::from(n) / 4.0)), 2 => (0..3usize).prop_map(Tree::Input)];
    leaf.prop_recursive(4, 24, 3, |inner| {
        let infix = |(level, which, a, b): (usize, usize, _, _)| {
            let level = [0, 1, 2, 3, 4, 4, 4, 5, 5, 5][level];
            Tree::Infix(level, LEVELS[level][which % LEVELS[level].len()], Box::new([a, b]))
        };
        let call = |(which, all): (usize, [Tree; 3])| Tree::Call(CALLS[which].0, all[..CALLS[which].1].into());
        prop_oneof![
            1 => (prop_oneof![Just("-"), Just("!")], inner.clone()).prop_map(|(sign, it)| Tree::Prefix(sign, it.into())),
            5 => (0..10usize, 0..12usize, inner.clone(), inner.clone()).prop_map(infix),
            4 => (0..CALLS.len(), [inner.clone(), inner.clone(), inner]).prop_map(call),
        ]
    })
}

impl Tree {
    /// With only the parentheses that it needs, so that precedence is tested too.
    fn text(&self, loosest: usize) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Input(index) => INPUTS[*index].to_owned(),
            Self::Prefix(sign, operand) => format!("{sign}{}", operand.text(6)),
            Self::Infix(level, sign, both) => {
                let text =
                    format!("{} {sign} {}", both[0].text(level + usize::from(*level == 3)), both[1].text(level + 1));
                if *level < loosest { format!("({text})") } else { text }
            }
            Self::Call(name, all) => format!("{name}({})", Vec::from_iter(all.iter().map(|it| it.text(0))).join(", ")),
        }
    }

    /// `round` stands for the error of each inexact operation. `None` if a part is not finite.
    fn value(&self, inputs: [f64; 3], round: &mut impl FnMut(f64) -> f64) -> Option<f64> {
        let parts = match self {
            Self::Number(number) => return Some(*number),
            Self::Input(index) => return Some(inputs[*index]),
            Self::Prefix(_, operand) => std::slice::from_ref(&**operand),
            Self::Infix(_, _, both) => &both[..],
            Self::Call(_, all) => all,
        };
        let parts = parts
            .iter()
            .map(|part| part.value(inputs, round).filter(|it| it.abs() < 1e30))
            .collect::<Option<Vec<_>>>()?;
        let (Self::Prefix(name, _) | Self::Infix(_, name, _) | Self::Call(name, _)) = self else { unreachable!() };
        let truth = |holds: bool| f64::from(u8::from(holds));
        Some(match (*name, &parts[..]) {
            ("-", &[a]) => -a,
            ("!", &[a]) => truth(a == 0.0),
            ("||", &[a, b]) => truth(a != 0.0 || b != 0.0),
            ("&&", &[a, b]) => truth(a != 0.0 && b != 0.0),
            ("==", &[a, b]) => truth(a == b),
            ("!=", &[a, b]) => truth(a != b),
            ("<", &[a, b]) => truth(a < b),
            ("<=", &[a, b]) => truth(a <= b),
            (">", &[a, b]) => truth(a > b),
            (">=", &[a, b]) => truth(a >= b),
            ("+", &[a, b]) => round(a + b),
            ("-", &[a, b]) => round(a - b),
            ("*", &[a, b]) => round(a * b),
            ("/", &[a, b]) => round(a / b),
            ("%", &[a, b]) => round(a) % b,
            ("if", &[c, a, b]) => [b, a][usize::from(c != 0.0)],
            ("min", &[a, b]) => a.min(b),
            ("max", &[a, b, c]) => a.max(b).max(c),
            ("clamp", &[a, low, high]) => a.max(low).min(high),
            ("abs", &[a]) => a.abs(),
            ("floor", &[a]) => a.floor(),
            ("sqrt", &[a]) => round(a.sqrt()),
            ("exp", &[a]) => round(a.exp()),
            ("log", &[a]) => round(a).ln() * round(1.0),
            ("pow", &[a, b]) => round(a.powf(b)),
            ("sin", &[a]) => round(a).sin() + round(2.0) - 2.0,
            ("cos", &[a]) => round(a).cos() + round(2.0) - 2.0,
            other => unreachable!("{other:?}"),
        })
    }

    /// The least and the greatest result that rounding may lead to.
    fn range(&self, inputs: [f64; 3]) -> Option<(f64, f64)> {
        let mut range = (f64::INFINITY, f64::NEG_INFINITY);
        for pattern in 0..33u32 {
            let mut signs = pattern.wrapping_mul(0x9e37_79b9);
            let mut round = |value: f64| {
                signs = signs.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                value * (1.0 + if pattern == 0 { 0.0 } else { [-2e-5, 2e-5][(signs >> 31) as usize] })
            };
            let value = self.value(inputs, &mut round).map(|it| if it.abs() < 3e38 { it } else { UNTOUCHED })?;
            range = (range.0.min(value), range.1.max(value));
        }
        Some(range)
    }
}

#[test]
fn random_formulas_agree_with_float64() {
    let (mut dice, mut sharp, mut all) = (TestRunner::deterministic(), 0, 0);
    for _ in 0..8 {
        let trees = Vec::from_iter((0..OUTPUTS).map(|_| trees().new_tree(&mut dice).unwrap().current()));
        let inputs = INPUTS.map(|name| format!("{name} = {{ uniform = [-4, 4] }}")).join(", ");
        let outputs: String = (0..OUTPUTS).map(|index| format!(", out{index} = {UNTOUCHED}")).collect();
        let update =
            Vec::from_iter(trees.iter().enumerate().map(|(index, tree)| format!("out{index} = {}", tree.text(0))));
        let keys = format!(
            "[[species]]\nname = 's'\ncount = 48\nspeed = 1\nvars = {{ {inputs}{outputs} }}\nupdate = {update:?}"
        );
        let mut sim = start(&scene(FLAT, &keys)).after(1);
        let inputs = INPUTS.map(|name| sim.var(name));
        for (index, tree) in trees.iter().enumerate() {
            for (id, actual) in sim.var(&format!("out{index}")).into_iter().enumerate() {
                let inputs = [0, 1, 2].map(|at| inputs[at][id]);
                all += 1;
                let Some((least, most)) = tree.range(inputs) else { continue };
                let slack = 1e-6 + (most - least);
                sharp += usize::from(slack < 1e-2 * (1.0 + most.abs()));
                let what = format!("{} at {inputs:?}", tree.text(0));
                assert!((least - slack..=most + slack).contains(&actual), "{what}: {actual}, not {least} to {most}");
            }
        }
    }
    assert!(sharp * 10 > all * 6, "only {sharp} of {all} results were held to within 1%");
}
