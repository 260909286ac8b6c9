//! Fitting one rule's WGSL into a kernel beside others: its names get a prefix, and its lines stay as they are.

use std::collections::BTreeMap;

/// A rule's WGSL after renaming.
pub(super) struct Hooks {
    pub wgsl: String,
    /// Its top-level names, without the prefix.
    pub declared: Vec<String>,
    /// Those of them that are variables.
    pub variables: Vec<String>,
}

/// A mistake in a rule's WGSL.
#[derive(Debug)]
pub(super) struct Mistake {
    pub line: usize,
    pub message: String,
}

struct Token<'a> {
    at: usize,
    text: &'a str,
}

/// Words and single signs, without comments and blanks. `Err` is where a comment never ends.
fn tokens(source: &str) -> Result<Vec<Token<'_>>, usize> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        at += if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if rest.starts_with("/*") {
            block_comment_length(rest).ok_or(at)?
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            let length =
                if is_word(first) { rest.find(|c| !is_word(c)).unwrap_or(rest.len()) } else { first.len_utf8() };
            tokens.push(Token { at, text: &rest[..length] });
            length
        };
    }
    Ok(tokens)
}

fn block_comment_length(text: &str) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        (depth, at) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (depth + 1, at + 2),
            b"*/" => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    Some(at)
}

impl Hooks {
    /// `params` gives the expression that replaces each `params.NAME`.
    pub fn new(source: &str, prefix: &str, params: &BTreeMap<String, String>) -> Result<Self, Mistake> {
        let mistake = |at: usize, message: String| Mistake { line: source[..at].matches('\n').count() + 1, message };
        let tokens = tokens(source).map_err(|at| mistake(at, "this comment never ends".into()))?;
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let mut hooks = Self { wgsl: String::new(), declared: Vec::new(), variables: Vec::new() };
        let members = hooks.find_declarations(&tokens).map_err(|(at, message)| mistake(at, message.into()))?;

        let (mut copied, mut index) = (0, 0);
        while let Some(token) = tokens.get(index) {
            let is_member = members.binary_search(&index).is_ok() || text(index.wrapping_sub(1)) == ".";
            let mut replace = |last: &Token<'_>, with: &str| {
                let end = last.at + last.text.len();
                let lines = "\n".repeat(source[token.at..end].matches('\n').count());
                hooks.wgsl += &[&source[copied..token.at], with, &lines].concat();
                copied = end;
            };
            if !is_member && token.text == "params" && text(index + 1) == "." {
                let Some(expression) = params.get(text(index + 2)) else {
                    let known = params.keys().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
                    let known = if known.is_empty() { "none".into() } else { known };
                    let message = format!("the rule's `params` have no `{}`; they have {known}", text(index + 2));
                    return Err(mistake(token.at, message));
                };
                index += 2;
                replace(&tokens[index], expression);
            } else if !is_member && (token.text == "state" || hooks.declared.iter().any(|name| name == token.text)) {
                replace(token, &format!("{prefix}{}", token.text));
            }
            index += 1;
        }
        hooks.wgsl += &source[copied..];
        Ok(hooks)
    }

    pub fn declares(&self, name: &str) -> bool {
        self.declared.iter().any(|declared| declared == name)
    }

    /// Notes the top-level names, and returns the tokens that declare members of structs.
    fn find_declarations(&mut self, tokens: &[Token<'_>]) -> Result<Vec<usize>, (usize, &'static str)> {
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let (mut open, mut members, mut in_struct) = (Vec::new(), Vec::new(), false);
        for (index, token) in tokens.iter().enumerate() {
            match token.text {
                "{" => open.push(token.at),
                "}" => {
                    open.pop().ok_or((token.at, "this `}` closes nothing"))?;
                    in_struct = false;
                }
                _ if in_struct && text(index + 1) == ":" => members.push(index),
                _ if !open.is_empty() => {}
                "fn" | "const" | "struct" | "alias" => {
                    in_struct = token.text == "struct";
                    self.declared.push(text(index + 1).to_owned());
                }
                "var" if text(index + 2) == "private" => {
                    if text(index + 4) == "state" {
                        return Err((token.at, "`state` is already there: a vec4f that each agent keeps"));
                    }
                    self.declared.push(text(index + 4).to_owned());
                    self.variables.push(text(index + 4).to_owned());
                }
                "var" => return Err((token.at, "a rule's own variables must be `var<private>`")),
                "override" => return Err((token.at, "a rule takes its numbers from `params`, not from `override`")),
                "@" if matches!(text(index + 1), "compute" | "vertex" | "fragment") => {
                    return Err((token.at, "a rule has no entry point; write `fn steer(me: Agent) -> Steering`"));
                }
                _ => {}
            }
        }
        self.declared.retain(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        match (open.pop(), tokens.last()) {
            (Some(at), _) => Err((at, "this `{` is never closed")),
            // It would run on into the next rule, which would get the blame.
            (_, Some(last)) if !matches!(last.text, "}" | ";") => Err((last.at, "expected `;` or `}` before the end")),
            _ => Ok(members),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_own_names_but_not_members_or_comments() {
        let source = "struct Sum { speed: f32 } /* speed /* nested */ */\n\
                      var<private> speed: Sum;\nfn steer(me: Agent) { speed.speed = me.speed * params.\ngain + state.x; }";
        let hooks = Hooks::new(source, "r_", &BTreeMap::from([("gain".into(), "n[0].x".into())])).unwrap();
        let expected = "struct r_Sum { speed: f32 } /* speed /* nested */ */\n\
                        var<private> r_speed: r_Sum;\nfn r_steer(me: Agent) { r_speed.speed = me.speed * n[0].x\n + r_state.x; }";
        assert_eq!(hooks.wgsl, expected);
        assert_eq!(hooks.variables, ["speed"]);
    }
}
