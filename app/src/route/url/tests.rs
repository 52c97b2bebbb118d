use tla_syntax::source::SourceFile;

use super::*;
use crate::route::overrides::Overrides;

const SPECIAL_CHARACTERS: &str = "Go(\"a&b\",{1}) x[1]=<<\"é #?\">> </script>\n+ 100%";

/// Creates a route with non-default field values, using `text` for the free-text fields.
fn create_full_route(text: &str) -> Route {
    let files = vec![SourceFile { name: "T.tla".into(), text: text.into() }];
    let selection = ScenarioSelection {
        design: Some("d".into()),
        overrides: Overrides {
            invariant: Some("Safe".into()),
            constants: [("Slots".to_owned(), "{\"a:b\", c}".to_owned())].into(),
        },
        tour_script: Some("r".into()),
        phone_set: Some("{a, b}".into()),
        is_safety_only: true,
        urls: vec!["https://example.org/a b.tla?x=1&y".into()],
        payload: EncodedPayload::new(SharePayload { files, ..SharePayload::default() }),
        ..ScenarioSelection::new("m", text)
    };
    Route {
        branch: Some(TraceBranch { prefix_length: 3, steps: vec![text.into(), "Stop".into()] }),
        step: Some(5),
        notes: [(2, format!("a: {text}"))].into(),
        mode: PageMode::DesignComparison("fix".into()),
        panel: PanelTab::State,
        zoom: Zoom::Full,
        pinned_expressions: vec![text.into()],
        tour_step: Some(4),
        tour_answer: Some(2),
        ..Route::from_selection(selection)
    }
}

#[test]
fn parses_model_config_and_step() {
    let route = Route::parse("#/lamps/Two?step=7");
    assert_eq!((&*route.selection.model, &*route.selection.config), ("lamps", "Two"));
    assert_eq!((route.step, route.panel), (Some(7), PanelTab::Graph));
    assert_eq!(route.to_string(), "#/lamps/Two?step=7");
}

#[test]
fn every_field_round_trips_with_special_characters() {
    let mut route = create_full_route(SPECIAL_CHARACTERS);
    route.selection.added_fairness = vec![SPECIAL_CHARACTERS.into(), "WF(A)".into()];
    assert_eq!(Route::parse(&route.to_string()), route);
}

#[test]
fn parameter_names_and_order_match_the_released_format() {
    let route = create_full_route("X");
    let expected = format!(
        "#/m/X?v=1&design=d&invariant=Safe&set=Slots%3A%7B%22a%3Ab%22%2C+c%7D&run=r\
         &phones=%7Ba%2C+b%7D&check=safety&from=https%3A%2F%2Fexample.org%2Fa+b.tla%3Fx%3D1%26y\
         &after=3&then=X&then=Stop&step=5&note=2%3Aa%3A+X&taps=fix&panel=state&zoom=every&pin=X\
         &tour=4&answer=2&with={}",
        route.selection.payload.encoded_text
    );
    assert_eq!(route.to_string(), expected);
}

#[test]
fn parameter_values_match_the_released_format() {
    let create_base_route = || Route::from_selection(ScenarioSelection::new("m", "C"));
    let cases = [
        ("panel=why", Route { panel: PanelTab::Explanation, ..create_base_route() }),
        ("panel=steps", Route { panel: PanelTab::Steps, ..create_base_route() }),
        ("panel=state", Route { panel: PanelTab::State, ..create_base_route() }),
        ("panel=spec", Route { panel: PanelTab::Spec, ..create_base_route() }),
        ("panel=config", Route { panel: PanelTab::Config, ..create_base_route() }),
        ("panel=about", Route { panel: PanelTab::About, ..create_base_route() }),
        ("zoom=around", Route { zoom: Zoom::Neighborhood, ..create_base_route() }),
        ("zoom=every", Route { zoom: Zoom::Full, ..create_base_route() }),
        ("show=present", Route { mode: PageMode::Presentation, ..create_base_route() }),
        ("show=results", Route { mode: PageMode::ResultsMatrix, ..create_base_route() }),
        ("step=last", Route { step: Some(LAST_STEP), ..create_base_route() }),
    ];
    for (query, route) in cases {
        let url = format!("#/m/C?{query}");
        assert_eq!((route.to_string(), Route::parse(&url)), (url, route));
    }
    let default_route = Route::parse("#/m/C?panel=graph&zoom=groups");
    assert_eq!((default_route.panel, default_route.zoom), (PanelTab::Graph, Zoom::Quotient));
    assert_eq!(default_route.to_string(), "#/m/C");
    assert_eq!(Route::parse("#/own").selection.model, crate::route::USER_MODEL_ID);
}

#[test]
fn random_valid_urls_round_trip() {
    let tokens = "/ ? & & & = = : % %2 %26 + é 0 7 -1 99999999999999999999 last m v= with= \
        step= note= note=3: after=2 then= pin= tour= taps= show=present panel=why from=";
    let (tokens, mut random) = (Vec::from_iter(tokens.split(' ')), fastrand::Rng::with_seed(1));
    let mut valid_count = 0;
    for _ in 0..20_000 {
        let query: String = (0..12).map(|_| tokens[random.usize(..tokens.len())]).collect();
        let route = Route::parse(&format!("#/m/C?{query}"));
        if route.parse_error.is_none() {
            assert_eq!(Route::parse(&route.to_string()), route, "{query}");
            valid_count += 1;
        }
    }
    assert!((1_000..19_000).contains(&valid_count));
}

#[test]
fn invalid_values_are_reported_and_unknown_parameters_are_ignored() {
    let get_error = |hash: &str| Route::parse(hash).parse_error.unwrap_or_default();
    assert_eq!(Route::parse("#/?panel=x&after=2&zzz"), Route::default());
    assert!(get_error("#/m/C?step=-1").contains("“step”"));
    assert!(get_error("#/m/C?then=Go").contains("“then”"));
    assert!(get_error("#/m/C?v=2").contains("newer"));
    assert!(get_error("#/m/C?with=eJw").contains("link is"));
    let long_url = format!("#/m/C?note=1:{}", "x".repeat(MAX_URL_LENGTH));
    assert!(get_error(&long_url).contains("too long"));
}
