//! The reader of Dockerfiles, on what people write and on noise.

use stowplan_core::wiring::Dockerfile;

const SAMPLE: &str = r#"# syntax=docker/dockerfile:1
ARG VERSION=8.0
from --platform=$BUILDPLATFORM mcr.microsoft.com/dotnet/sdk:${VERSION} as build
COPY ["Api/Api.csproj", "Api/"]
RUN <<END
EXPOSE 1
END
FROM mcr.microsoft.com/dotnet/aspnet:${VERSION} AS base
EXPOSE 8080 \
  # the admin port
  9090
FROM base AS final
COPY --from=build /app .
"#;

fn summary(text: &str, target: Option<&str>) -> Option<(String, Vec<String>, Vec<String>)> {
    let dockerfile = Dockerfile::parse("Dockerfile", text, target, &[])?;
    let ports = dockerfile.all("EXPOSE").flat_map(|instruction| instruction.words.clone()).collect();
    Some((dockerfile.base_image().to_owned(), ports, dockerfile.sources.clone()))
}

#[test]
fn stages_arguments_and_continued_lines_are_followed() {
    let (base, ports, sources) = summary(SAMPLE, None).unwrap();
    assert_eq!(base, "mcr.microsoft.com/dotnet/aspnet:8.0");
    assert_eq!(ports, ["8080", "9090"]);
    assert_eq!(sources, ["Api/Api.csproj"]);
    assert_eq!(summary(SAMPLE, Some("build")).unwrap().0, "mcr.microsoft.com/dotnet/sdk:8.0");
    assert_eq!(summary(SAMPLE, Some("other")), None);
}

#[test]
fn it_reads_the_same_however_it_was_saved() {
    let saved = [SAMPLE.replace('\n', "\r\n"), format!("\u{feff}{SAMPLE}"), SAMPLE.replace('\n', " \t\n")];
    for text in saved {
        assert_eq!(summary(&text, None), summary(SAMPLE, None), "{text:?}");
    }
}

#[test]
fn noise_neither_panics_nor_grows() {
    let mut words: Vec<&str> = SAMPLE.split_inclusive([' ', '\n', '$', '=']).collect();
    words.extend(["é", "\\", "${", ":-", "<<", "\nARG A=$A$A$A", "\nFROM ", "\nENV ", "[\"", "\u{0}", "--"]);
    let mut state: u64 = 14;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit
    };
    let mut read = 0;
    for _ in 0..20_000 {
        let text: String = (0..below(60)).map(|_| words[below(words.len())]).collect();
        let Some(dockerfile) = Dockerfile::parse("Dockerfile", &text, None, &[]) else { continue };
        read += 1;
        assert!(!dockerfile.base_image().is_empty(), "{text:?}");
        for instruction in &dockerfile.instructions {
            assert!(instruction.origin.line as usize <= text.lines().count(), "{text:?}");
            assert!(instruction.words.concat().len() < 11_000, "{text:?}");
        }
    }
    assert!(read > 1000);
}

#[test]
fn build_arguments_win_and_only_stages_that_are_built_count() {
    let given = Dockerfile::parse("Dockerfile", SAMPLE, None, &[("VERSION", "6.0"), ("OTHER", "1")]).unwrap();
    assert_eq!(given.base_image(), "mcr.microsoft.com/dotnet/aspnet:6.0");
    let text = "FROM node AS test\nCOPY tests .\nRUN cat <<<\"hi\"\nFROM nginx\nCOPY site .\n";
    assert_eq!(summary(text, None), Some(("nginx".to_owned(), vec![], vec!["site".to_owned()])));
    assert_eq!(summary("FROM node\nRUN <<END\nFROM nginx\n", None), None);
}
