//! The environment of every test, and of the programs that it starts.

#![allow(unsafe_code)]

/// A variable that is set already stays as it is.
const DEFAULTS: [(&str, &str); 1] = [
    // A software adapter would otherwise get kernels that no real GPU runs.
    ("DRIFTWING_TUNING", "gpu"),
];

ctor::declarative::ctor! {
    #[ctor(unsafe)]
    fn set_defaults() {
        for (name, value) in DEFAULTS.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()) {
            // SAFETY: this runs before `main`, so no other thread reads the environment.
            unsafe { std::env::set_var(name, value) };
        }
    }
}
