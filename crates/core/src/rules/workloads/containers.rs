//! Images and commands.

use crate::document::Node;
use crate::rules::*;

pub const RULES: &[Rule] = &[
    Rule {
        name: "image-required",
        level: Level::TypeError,
        why: "Every container needs an image, but for a first container whose image azd or a pipeline supplies.",
        source: docs!("containers"),
        check: Check::Container(|workload, container, report| {
            let is_first = container.path == workload.template().containers().path.index(0);
            if container.is_set() && container.image().is_blank() && !(is_first && workload.has_foreign_image()) {
                report
                    .add(&container.image(), "`image` is required. Name one, such as `ghcr.io/acme/api:1.0`.")
                    .only_warn_if(container.image().has_empty_input());
            }
        }),
    },
    Rule {
        name: "image-format",
        level: Level::Error,
        why: "An image is `host/repository:tag`, with no scheme, no spaces and a lower-case repository. Anything else \
              cannot be pulled. It is an error where the host has been lost, as happens with an unset variable.",
        source: "https://github.com/MicrosoftDocs/azure-docs/pull/96888",
        check: Check::Container(|_, container, report| {
            let image = container.image();
            let Some((text, unknown)) =
                crate::rules::format::name_format::with_stand_ins(&image).filter(|(text, _)| !text.is_empty())
            else {
                return;
            };
            if text.split_once('@').is_some_and(|(_, rest)| rest.contains('/')) {
                let message = "This image starts with credentials, so Azure cannot pull it. Give them in `registries`.";
                report.add(&image, message).only_warn();
                return;
            }
            let name = text.split('@').next().unwrap_or_default();
            let path =
                name.split_once('/').filter(|(host, _)| host.contains(['.', ':'])).map_or(name, |(_, path)| path);
            let lacks_host = text.starts_with(['/', '.']);
            let (problem, repaired) = match text.split_once("://") {
                Some((_, rest)) if rest.starts_with("hub.docker.com/") => ("is the address of a web page", None),
                Some((_, rest)) => ("starts with a scheme", Some(rest.to_owned())),
                None if lacks_host => ("lacks the start of its registry's host", None),
                None if text.contains("//") || path.starts_with(':') || path.ends_with('/') => {
                    ("has an empty part", None)
                }
                None if text.trim() != text => ("has spaces around it", Some(text.trim().to_owned())),
                None if text.contains(char::is_whitespace) => ("has a space", None),
                None if text.ends_with(':') => ("has an empty tag", None),
                None if path.matches(':').count() > 1 => ("has two tags", None),
                None if path.split(':').next().is_some_and(|it| it.contains(char::is_uppercase)) => {
                    ("has capitals in its repository", None)
                }
                None => return,
            };
            let shown = if unknown == 0 { text.clone() } else { image.shown(report.is_source) };
            let finding = report.add(&image, format!("The image `{shown}` {problem}, so Azure cannot pull it."));
            finding.only_warn_if(!lacks_host || image.has_empty_input());
            if let Some(repaired) = repaired.filter(|_| image.raw() == Some(&text)) {
                finding.safe_fix(format!("Use {repaired}"), [image.set(&repaired)]);
            }
        }),
    },
    Rule {
        name: "image-platform",
        level: Level::Warning,
        why: "Azure runs only linux/amd64 images, and none that need privileged mode.",
        source: docs!("containers"),
        check: Check::Container(|_, container, report| {
            const OTHERS: [&str; 7] =
                ["arm64", "arm64v8", "aarch64", "arm32v7", "nanoserver", "windowsservercore", "dind"];
            let Some(image) = container.image().get() else { return };
            if let Some(word) = image.split(['/', ':', '-', '.']).find(|word| OTHERS.contains(word)) {
                report.add(
                    &container.image(),
                    format!(
                        "`{word}` in the image's name suggests that it is not an unprivileged linux/amd64 image. No \
                         other kind starts."
                    ),
                );
            }
        }),
    },
    Rule {
        name: "command-as-one-string",
        level: Level::Warning,
        why: "No shell splits a command. Its first item is looked up as one program, spaces and commas included, so \
              the container cannot start.",
        source: report!("1245"),
        check: Check::Container(|_, container, report| {
            let items = container.command().items();
            let Some(text) =
                items.first().and_then(|first| first.get()).filter(|text| text.trim().contains([' ', ',']))
            else {
                return;
            };
            let finding = report.add(
                &items[0],
                "The first item of `command` holds several words, and Azure looks for one program of that whole name. \
                 Give each word its own item.",
            );
            let words: Vec<_> = if text.contains(',') {
                text.split(',').map(str::trim).collect()
            } else {
                text.split_whitespace().collect()
            };
            if items[0].raw() == Some(&text) && !text.contains(['"', '\'', '&', '|', ';', '$', '>']) {
                let rest = items[1..].iter().filter_map(|item| item.node.cloned());
                finding.fix(
                    "Split it into words",
                    [container.command().replace(Node::list(words.into_iter().map(Node::text).chain(rest)).inline())],
                );
            }
        }),
    },
    Rule {
        name: "shell-script-split",
        level: Level::Warning,
        why: "`sh -c` runs only the one item after `-c`. Further words become its `$0`, `$1` and so on, and are not \
              run.",
        source: report!("1245"),
        check: Check::Container(|_, container, report| {
            let items = [container.command().items(), container.args().items()].concat();
            let words: Vec<_> = items.iter().map_while(|item| item.get()).collect();
            if let [shell, flag, script, _, ..] = &words[..]
                && is_shell(shell)
                && flag == "-c"
                && !script.contains([' ', '$', '\n'])
            {
                report.add(
                    &items[2],
                    format!(
                        "The command runs `{script}` alone and ignores the words after it. Put the whole script in \
                         one item."
                    ),
                );
            }
        }),
    },
    Rule {
        name: "argument-needs-shell",
        level: Level::Warning,
        why: "No shell reads the arguments. `&&` and `|` reach the program as plain words, and an option stays joined \
              to its value by the space between them.",
        source: report!("1245"),
        check: Check::Container(|_, container, report| {
            let (command, arguments) = (container.command().items(), container.args().items());
            if let ([], [only]) = (&command[..], &arguments[..])
                && only.get().is_some_and(|text| is_several_options(&text))
            {
                let message =
                    "All the arguments are one item, which reaches the program as one word. Give each its own.";
                report.add(only, message);
            }
            // Without a command, the image's entry point may be a script that hands its arguments to a shell.
            let Some(program) = command.first().and_then(|it| it.get()).filter(|it| !it.contains([' ', ','])) else {
                return;
            };
            let rest = [&command[1..], &arguments].concat();
            if is_shell(&program)
                || program.ends_with(".sh")
                || rest.iter().any(|it| it.get().is_some_and(|it| is_shell(&it)))
            {
                return;
            }
            for (item, text) in rest.iter().filter_map(|item| Some((item, item.get()?))) {
                let option = text
                    .split_once(' ')
                    .map(|(option, _)| option)
                    .filter(|it| it.starts_with("--") && !it.contains('='));
                let message = match (option, &*text) {
                    (Some(option), _) => format!(
                        "`{program}` gets `{option}` and its value as one word, and will not know it. Give each its \
                         own item."
                    ),
                    _ if rest.len() == 1 && is_several_options(&text) => format!(
                        "`{program}` gets all its arguments as one word, and will not know it. Give each its own item."
                    ),
                    (_, "&&" | "||" | "|") => format!(
                        "`{program}` gets `{text}` as a plain word, because no shell runs. Use `sh`, `-c` and the \
                         whole script as one item."
                    ),
                    _ => continue,
                };
                report.add(item, message);
            }
        }),
    },
];

/// Such as `--port 80` or `serve --verbose`. One option with spaces in its value is neither.
fn is_several_options(text: &str) -> bool {
    let is_option = |word: &str| word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic);
    let words: Vec<&str> = text.split(' ').collect();
    words.len() > 1
        && !text.contains(['\n', '"', '\'', ';', '&', '|'])
        && !words[0].contains('=')
        && words.iter().any(|word| is_option(word))
}

fn is_shell(program: &str) -> bool {
    matches!(program.rsplit('/').next(), Some("sh" | "bash" | "ash" | "dash" | "zsh"))
}
